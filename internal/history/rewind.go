package history

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Order says how a rewind is carried out.
type Order struct {
	// Command and Agent are for the timeline.
	Command, Agent string
	// To, if not empty, is a real path that gets the files in the project's place.
	To     string
	DryRun bool
}

// Outcome is what a rewind has changed, or would.
type Outcome struct {
	checkpoint.Plan
	// Entry is the id of the one that takes it back.
	Entry string
}

// Rewind returns the wish to go back to the moment.
func (m Moment) Rewind(scope checkpoint.Scope) checkpoint.Rewind {
	return checkpoint.Rewind{To: m.Step, Scope: scope, Only: m.counts}
}

// Rewind changes the files, once undo has an entry that takes that back. With an Outcome, an error names what was not restored.
func (t *Timeline) Rewind(r checkpoint.Rewind, o Order) (*Outcome, error) {
	var plan *checkpoint.Plan
	var err error
	entry := &keep.Entry{Agent: o.Agent, Dir: effect.Path(r.To.Project), Command: o.Command, Outcome: keep.Kept}
	switch {
	case o.To != "":
		plan, err = t.Checkpoints.Export(r, o.To, o.DryRun)
	case o.DryRun:
		plan = new(t.Checkpoints.Preview(r))
		err = plan.Beyond
	default:
		plan, err = t.Checkpoints.Apply(r, checkpoint.Step{Agent: o.Agent, Command: o.Command}, func(own *checkpoint.Step, p checkpoint.Plan) error {
			entry.Step = own.ID
			for _, c := range p.Changes {
				entry.Paths = append(entry.Paths, effect.Path(filepath.Join(own.Project, c.Path)))
				entry.Bytes += c.Before.Size
			}
			return t.Entries.Note(entry)
		})
	}
	if plan == nil {
		return nil, err
	}
	return &Outcome{*plan, entry.ID}, err
}

// takeBackRewind rewinds to the present that a rewind recorded, but only the paths that it changed.
func (t *Timeline) takeBackRewind(e *keep.Entry, r keep.Request) (*keep.Result, error) {
	steps := t.Checkpoints.Find(e.Step)
	if len(steps) != 1 {
		return nil, fmt.Errorf("the checkpoint that entry %s needs has been pruned or forgotten", e.ID)
	}
	project, changed := steps[0].Project, map[string]bool{}
	for _, path := range e.Paths {
		changed[string(path)] = true
	}
	wasChanged := func(c checkpoint.Change) bool { return changed[filepath.Join(project, c.Path)] }
	outcome, err := t.Rewind(checkpoint.Rewind{To: steps[0], Only: wasChanged}, Order{"agentsh undo", r.Agent, r.To, r.DryRun})
	if outcome == nil {
		return nil, err
	}
	result := &keep.Result{Entry: e, Displaced: outcome.Entry}
	for _, c := range outcome.Changes {
		if r.To != "" {
			project = r.To
		}
		result.Restored = append(result.Restored, filepath.Join(project, c.Path))
	}
	return result, err
}

// After returns the files that a step has led to: those before the next, or the present ones.
func (t *Timeline) After(step *checkpoint.Step) checkpoint.Tree {
	for _, later := range slices.Backward(t.Checkpoints.StepsFrom(step)) {
		if later.Time.After(step.Time) {
			return t.Checkpoints.TreeOf(later)
		}
	}
	return t.Checkpoints.Present(step.Project)
}

// Undoing tells what `undo WORD` means in dir: a rewind, or else the id of an entry, which is empty for the newest.
func (t *Timeline) Undoing(word, dir string, o Order) (r checkpoint.Rewind, entryID string, err error) {
	var step *checkpoint.Step
	var entry *keep.Entry
	switch {
	case word == "":
	case t.IsID(word):
		if step, entry, err = t.Find(word); step != nil {
			r, err = t.ofStep(t.Checkpoints.Finished(step), o)
		}
	default:
		r, entry, err = t.ofPath(Resolve(dir, word))
	}
	if entry != nil {
		entryID = entry.ID
	}
	return r, entryID, err
}

// ofStep returns the rewind that takes back one step alone. Unless it is for another folder,
// it fails if any of the step's files has changed since.
func (t *Timeline) ofStep(step *checkpoint.Step, o Order) (checkpoint.Rewind, error) {
	present, own := t.Checkpoints.Present(step.Project), map[string]bool{}
	var conflicts []string
	for _, c := range checkpoint.Diff(t.Checkpoints.TreeOf(step), t.After(step), nil) {
		// The rewind names what was not recorded before the step.
		if own[c.Path] = c.After.Kind.IsKnown() || c.Before.Kind == checkpoint.Missed; !c.IsKnown() {
			continue
		}
		now := present.At(c.Path)
		isSame := func(e checkpoint.Entry) bool { return e.Kind == now.Kind && (!e.HasContent() || e == now) }
		if !isSame(c.After) && !isSame(c.Before) {
			conflicts = append(conflicts, c.Path)
		}
	}
	r := checkpoint.Rewind{To: step, Only: func(c checkpoint.Change) bool { return own[c.Path] }}
	if conflicts == nil || o.To != "" {
		return r, nil
	}
	const advice = "nothing was changed, since %s changed again after step %s. To get the old version beside it, run:\n%s"
	export := cmdline.Quote([]string{"agentsh", "undo", step.ID, "--to", "before-" + step.ID})
	return r, fmt.Errorf(advice, names.Some("file", conflicts), step.ID, export)
}

// ofPath returns the rewind that brings back the last earlier version of a real path.
// If only an entry of undo holds one, it returns that instead.
func (t *Timeline) ofPath(path string) (checkpoint.Rewind, *keep.Entry, error) {
	dir := FolderOf(path)
	steps, _ := t.stepsOf(dir)
	if len(steps) > 0 {
		scope, err := Scope(steps[0].Project, dir, []string{path})
		present := t.Checkpoints.Present(steps[0].Project)
		for _, step := range steps {
			then := t.Checkpoints.TreeOf(step)
			if err != nil || !then.At(scope[0]).Kind.IsKnown() || then.At(scope[0]).Kind == checkpoint.Absent {
				continue
			}
			if len(Known(checkpoint.Diff(then, present, scope))) > 0 {
				return checkpoint.Rewind{To: step, Scope: scope}, nil, nil
			}
		}
	}
	for e, err := range t.Entries.Entries {
		if err != nil || e.Outcome != keep.Kept || e.Step != "" || !holds(e, path) {
			continue
		}
		if len(e.AllPaths()) == 1 && files.Within(e.AllPaths()[0], path) {
			return checkpoint.Rewind{}, e, nil
		}
		return checkpoint.Rewind{}, nil, fmt.Errorf("%s is a part of entry %s; `agentsh undo %[2]s` brings all of that back, also --to DIR", t.Show(path), e.ID)
	}
	if err := errors.Join(t.Entries.Problem(), t.Checkpoints.Problem()); err != nil {
		return checkpoint.Rewind{}, nil, err
	}
	return checkpoint.Rewind{}, nil, exit.BadInput(errors.New("there is no entry or step, and no earlier version of a path, by the name " + t.Show(path) + "; `agentsh log` lists what there is"))
}

func holds(e *keep.Entry, path string) bool {
	return slices.ContainsFunc(e.AllPaths(), func(held string) bool { return files.Within(held, path) || files.Within(path, held) })
}

// Known leaves out the changes of which a side was not recorded.
func Known(changes []checkpoint.Change) []checkpoint.Change {
	return slices.DeleteFunc(changes, func(c checkpoint.Change) bool { return !c.IsKnown() })
}

// Since returns the changes from a moment to now, and the two trees.
func (t *Timeline) Since(m Moment, scope checkpoint.Scope) Patch {
	p := t.PatchOf(m.Step, t.Checkpoints.Present(m.Step.Project), scope)
	p.Changes = slices.DeleteFunc(p.Changes, func(c checkpoint.Change) bool { return !m.counts(c) })
	return p
}
