package history

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// view is a project's history: its own steps, and those of the recorded folders above it.
type view struct {
	*History
	project Project
	above   []Project

	// These are found when they are first needed.
	present *checkpoint.Tree
	// gitStates has the present one under the zero Hash.
	gitStates map[checkpoint.Hash]*checkpoint.GitState
	worktrees map[string]string
}

func (h *History) viewOf(project Project) *view {
	v := &view{History: h, project: project}
	if h.standingOf(project) == isReplaced {
		return v
	}
	for dir := filepath.Dir(project.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if outer := h.projectAt(dir); h.Checkpoints.Has(outer) {
			v.above = append(v.above, outer)
		}
	}
	return v
}

// now returns the present files. Nothing is known of those of a project that another has replaced.
func (v *view) now() checkpoint.Tree {
	if v.present == nil && v.standingOf(v.project) == isReplaced {
		v.present = new(v.Checkpoints.Unknown())
	}
	if v.present == nil {
		v.present = new(v.Checkpoints.Present(v.project))
	}
	return *v.present
}

// real returns the path on disk of one in the project's trees.
func (v *view) real(path string) string { return filepath.Join(v.project.Path, path) }

// inside is the reverse of real. It reports whether the path lies in the project.
func (v *view) inside(real string) (path string, isInside bool) {
	if !files.Within(real, v.project.Path) {
		return "", false
	}
	path, _ = filepath.Rel(v.project.Path, real)
	return filepath.ToSlash(path), true
}

// treeOf returns the project's files before a step, which may be one of a folder above.
func (v *view) treeOf(step *checkpoint.Step) checkpoint.Tree {
	return v.Checkpoints.TreeOf(step).Sub(v.placeIn(step))
}

func (v *view) isFromAbove(step *checkpoint.Step) bool { return step.Project.Key != v.project.Key }

func (v *view) placeIn(step *checkpoint.Step) string {
	if !v.isFromAbove(step) {
		return "."
	}
	path, _ := filepath.Rel(step.Project.Path, v.project.Path)
	return filepath.ToSlash(path)
}

// steps yields all checkpoints, newest first.
func (v *view) steps() iter.Seq[*checkpoint.Step] {
	logs := []iter.Seq[*checkpoint.Step]{v.Checkpoints.Steps(v.project)}
	for _, outer := range v.above {
		logs = append(logs, v.stepsFrom(outer))
	}
	return checkpoint.Merge(logs, func(step *checkpoint.Step) time.Time { return step.Time })
}

// stepsFrom yields those steps of a folder above that have recorded this very project.
func (v *view) stepsFrom(outer Project) iter.Seq[*checkpoint.Step] {
	birth := files.BirthOf(v.project.Path)
	return func(yield func(*checkpoint.Step) bool) {
		for step := range v.Checkpoints.Steps(outer) {
			if !step.IsDamaged && step.Time.Before(birth.Time) {
				return
			}
			wasThere := v.Checkpoints.TreeOf(step).At(v.placeIn(step)).Kind == checkpoint.Folder
			if wasThere && !yield(step) {
				return
			}
		}
	}
}

func (v *view) hasSteps() bool {
	for range v.steps() {
		return true
	}
	return false
}

// worktreeAround returns the linked worktree in the project that holds a path, or "". That is a project of its own.
func (v *view) worktreeAround(name string) string {
	if name == "." {
		return ""
	}
	if root, known := v.worktrees[name]; known {
		return root
	}
	root := v.worktreeAround(path.Dir(name))
	if root == "" && v.now().At(name+"/.git").Kind == checkpoint.File && checkoutOf(v.real(name)) != "" {
		root = name
	}
	if v.worktrees == nil {
		v.worktrees = map[string]string{}
	}
	v.worktrees[name] = root
	return root
}

// withoutWorktrees takes out the changes in linked worktrees, and returns the roots of those apart.
// A folder that only holds repositories keeps all that was done in them.
func (v *view) withoutWorktrees(changes []checkpoint.Change) (own []checkpoint.Change, roots []string) {
	if v.Dirs.RepositoryOf(v.project.Path) == "" {
		return changes, nil
	}
	for _, c := range changes {
		switch root := v.worktreeAround(c.Path); {
		case root == "":
			own = append(own, c)
		case !slices.Contains(roots, root):
			roots = append(roots, root)
		}
	}
	return own, roots
}

// whyNoSteps is the error for a folder whose project has none.
func (h *History) whyNoSteps(project Project, dir string) error {
	if err := h.Checkpoints.Problem(); err != nil {
		return err
	}
	if _, whyNot := h.Dirs.RecordedProject(dir); whyNot != "" {
		const text = "%s gets no checkpoints, since %s; run this in a project, or pass -C DIR"
		return fmt.Errorf(text, h.Show(dir), whyNot)
	}
	text := h.Show(project.Path) + " has no checkpoints: no agent's command has reached agentsh there lately"
	for _, other := range h.relatedTo(project) {
		text += ". " + h.Pointer(other)
	}
	return errors.New(text)
}

// Pointer says where the history of a related project is.
func (h *History) Pointer(other Related) string {
	log := cmdline.Quote([]string{"agentsh", "log", "-C", other.Path})
	switch {
	case other.IsWorktree && other.IsGone:
		return fmt.Sprintf("The worktree %s is gone, and its history is kept: %s", h.Show(other.Path), names.Show(log))
	case other.IsWorktree:
		return fmt.Sprintf("The worktree %s has a history of its own: %s", h.Show(other.Path), names.Show(log))
	case other.IsGone:
		const text = "An earlier folder had this path. `agentsh log --all` lists its steps, and " +
			"`agentsh rewind %s --to DIR` writes the files of the last"
		return fmt.Sprintf(text, other.Step)
	}
	return fmt.Sprintf("The folder that had this path is now %s: %s", h.Show(other.Path), names.Show(log))
}
