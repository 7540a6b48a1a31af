package checkpoint

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Rewind is the wish to have a project's files as they were before a step.
type Rewind struct {
	To    *Step
	Scope Scope
	// Only, if not nil, picks among the changes.
	Only func(Change) bool
	// Progress, if not nil, hears how far the work has come.
	Progress func(done, of int)
}

// Plan is what a rewind changes. Before is the present.
type Plan struct {
	Changes []Change
	// LeftAlone differs too, but was left out on purpose.
	LeftAlone []Change
	// Beyond names what cannot be put back.
	Beyond error
}

func (r Rewind) plan(changes []Change) (p Plan) {
	stays := map[string]bool{} // the folders that hold something which is not deleted
	for _, c := range changes {
		switch {
		case r.Only != nil && !r.Only(c):
		case c.IsKnown():
			p.Changes = append(p.Changes, c)
			continue
		case c.After.Kind == Skipped || c.After.Kind == Placeholder || c.After.Kind == Absent:
		case c.After.Kind == Missed || c.Before.Kind == Absent:
			p.Beyond = errors.Join(p.Beyond, notBack(c.Path, errors.New("it was "+c.After.Kind.Why())))
		case c.After.Kind.IsKnown():
			p.Beyond = errors.Join(p.Beyond, notBack(c.Path, errors.New("what stands there now is "+c.Before.Kind.Why())))
		default:
			p.LeftAlone = append(p.LeftAlone, c)
		}
		for dir := path.Dir(c.Path); c.Before.Kind != Absent && !stays[dir]; dir = path.Dir(dir) {
			stays[dir] = true
		}
	}
	p.Changes = slices.DeleteFunc(p.Changes, func(c Change) bool { return stays[c.Path] && c.After.Kind == Absent })
	return p
}

func notBack(path string, why error) error {
	return fmt.Errorf("%s was not restored: %w", names.Show(path), files.Cause(why))
}

// Preview returns the plan for the files as they are, and changes nothing.
func (s *Store) Preview(r Rewind) Plan {
	return r.plan(Diff(s.Present(r.To.Project), s.TreeOf(r.To), r.Scope))
}

// Apply records the present as the step own, lets announce note that, and then changes the files.
// With a Plan, an error names what was not restored.
func (s *Store) Apply(r Rewind, own Step, announce func(own *Step, p Plan) error) (*Plan, error) {
	project := r.To.Project
	sh, err := s.writable(project)
	if err != nil {
		return nil, fmt.Errorf("nothing was changed, since the present cannot be recorded: %w", err)
	}
	// Two rewinds take turns, and nothing that they need is pruned meanwhile.
	turn, ours, theirs := flock.New(sh.of(project, "rewind")), sh.lock(), r.To.shelf.lock()
	_, _, _ = turn.Lock(), ours.RLock(), theirs.RLock()
	defer func() { _, _, _ = turn.Close(), ours.Close(), theirs.Close() }()

	own.begin(sh, project)
	own.Time, own.Head, own.IsRewind = time.Now(), Head(project), true
	if own.setRoot(s.recordWhole(sh, project, r.Progress)); own.Missed > 0 {
		return nil, fmt.Errorf("nothing was changed: %w; pass --to DIR", errNoRoom)
	}
	p := r.plan(Diff(s.TreeOf(&own), s.TreeOf(r.To), r.Scope))
	if len(p.Changes) == 0 {
		return &p, p.Beyond
	}
	if err := errors.Join(own.write(), announce(&own, p)); err != nil {
		return nil, fmt.Errorf("nothing was changed, since the present cannot be recorded: %w", err)
	}
	w := restorer{dir: project, shelves: s.shelves(), keeper: &objectWriter{shelf: sh}, progress: r.Progress}
	return &p, errors.Join(w.apply(p.Changes), p.Beyond)
}

// recordWhole starts afresh if the index vouches for a listing that the store has lost.
func (s *Store) recordWhole(sh shelf, project string, progress func(done, of int)) Entry {
	r := s.recorder(sh, project)
	if progress != nil {
		r.progress = progress
	}
	root := r.look(sh, time.Time{})
	if !r.root.hasSoundListings(sh) {
		return r.look("", time.Time{})
	}
	return root
}

func (n *node) hasSoundListings(sh shelf) bool {
	if n.Kind != Folder {
		return true
	}
	_, err := find([]shelf{sh}, n.Object)
	return err == nil && !slices.ContainsFunc(n.children, func(child node) bool { return !child.hasSoundListings(sh) })
}

// Export writes the files of a rewind into another folder, a real path. It replaces nothing there.
func (s *Store) Export(r Rewind, dir string, dryRun bool) (*Plan, error) {
	p := r.plan(Diff(s.Nothing(), s.TreeOf(r.To), r.Scope))
	if dryRun {
		return &p, p.Beyond
	}
	w := restorer{dir: dir, shelves: s.shelves(), progress: r.Progress}
	return &p, errors.Join(w.apply(p.Changes), p.Beyond)
}
