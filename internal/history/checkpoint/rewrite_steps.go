package checkpoint

import (
	"encoding/json"
	"os"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
)

// This file changes a project's log, which is otherwise only added to.

// rewriteSteps notes what the steps need that the file has afterwards. A project with none left is forgotten.
func (inv *inventory) rewriteSteps(project Project, edit func(*Step) (stays bool)) (err error) {
	sh, all := inv.shelf, inv.stepsOf(project)
	if inv.failure != nil {
		return nil
	}
	left, isChanged := edited(all, edit)
	isAbandoned := len(all) > 0 || isOlder(sh.of(project, "steps"), day) || isOlder(sh.of(project, ""), day)
	switch {
	case len(left) == 0 && isAbandoned:
		err = os.RemoveAll(sh.of(project, ""))
	case isChanged:
		err = sh.writeSteps(project, left)
	}
	if err != nil {
		left = inv.stepsOf(project)
	}
	for _, step := range left {
		inv.needAllOf(step)
	}
	return err
}

// edited returns the steps that stay, newest first. A damaged line goes with the step before it, or after it.
func edited(steps []*Step, edit func(*Step) (stays bool)) (left []*Step, isChanged bool) {
	newerStays := true
	for _, step := range steps {
		roots := step.roots()
		if !step.IsDamaged {
			newerStays = edit(step)
		}
		if newerStays {
			left = append(left, step)
		}
		isChanged = isChanged || !newerStays || !slices.Equal(roots, step.roots())
	}
	if isChanged && !slices.ContainsFunc(left, func(step *Step) bool { return !step.IsDamaged }) {
		return nil, true
	}
	return left, isChanged
}

// writeSteps replaces a project's log. The steps are newest first.
func (sh shelf) writeSteps(project Project, steps []*Step) error {
	var text []byte
	for _, step := range slices.Backward(steps) {
		line, _ := json.Marshal(step)
		text = append(append(text, line...), '\n')
	}
	return files.Write(sh.of(project, "steps"), text, 0o600)
}
