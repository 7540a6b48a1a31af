package checkpoint

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
)

// Forget deletes all checkpoints of these projects.
func (s *Store) Forget(projects ...Project) (err error) {
	stays := func(step *Step) bool {
		return !slices.ContainsFunc(projects, func(project Project) bool { return project.Key == step.Project.Key })
	}
	for _, sh := range s.shelves() {
		for _, project := range projects {
			_ = os.Remove(sh.of(project, "index")) // a stand-in may have one, and no steps
		}
		err = errors.Join(err, s.rewrite(sh, stays))
	}
	return errors.Join(err, s.Problem())
}

// ForgetPath takes a path out of all of a project's checkpoints. If isMeant is not nil,
// it takes only those versions of the files there that this picks.
func (s *Store) ForgetPath(project Project, path string, isMeant func(path string, e Entry) bool) (err error) {
	for _, sh := range s.shelves() {
		e := &eraser{recorder: s.recorder(sh, project), scope: Scope{path}, isMeant: isMeant, done: map[located]Entry{}}
		_ = os.Remove(sh.of(project, "index"))
		_ = os.Mkdir(sh.path("tmp"), 0o700)
		failed := s.rewrite(sh, func(step *Step) (stays bool) {
			if step.Project.Key == project.Key && isMeant == nil && s.hasLost(step, path) {
				step.Lost = Hash{}
			}
			if step.Project.Key != project.Key || step.root().Kind != Folder {
				return true
			}
			if root := e.without(s.TreeOf(step), ".", step.root()); root != step.root() {
				step.setRoot(root)
				step.SeesAll = false
			}
			return true
		})
		err = errors.Join(err, failed, e.failure)
	}
	return errors.Join(err, s.Problem())
}

// located is an entry at its path.
type located struct {
	path string
	Entry
}

type eraser struct {
	*recorder
	scope   Scope
	isMeant func(path string, e Entry) bool
	done    map[located]Entry
	// failure says why a listing could not be written. That folder then stays as it is.
	failure error
}

func (r *eraser) without(tree Tree, name string, e Entry) Entry {
	isInScope := r.scope.Has(name)
	switch {
	case isInScope && r.isMeant == nil, isInScope && e.Kind == File && r.isMeant(name, e):
		return Entry{Name: e.Name, Kind: Forgotten}
	case e.Kind != Folder, !isInScope && !r.scope.leadsInto(name):
		return e
	}
	if known, isDone := r.done[located{name, e}]; isDone {
		return known
	}
	var entries []Entry
	for _, inside := range tree.list(e) {
		if inside.Name != more.Name {
			inside = r.without(tree, path.Join(name, inside.Name), inside)
		}
		entries = append(entries, inside)
	}
	result := e
	if !slices.Equal(entries, tree.list(e)) {
		result = r.putListing(e, entries)
	}
	if result.Kind != Folder {
		r.failure = fmt.Errorf("it remains in the checkpoints: %w", errNoRoom)
		return e
	}
	r.done[located{name, e}] = result
	return result
}

// EachVersion calls visit for each version of each file in a project's checkpoints, at least once.
func (s *Store) EachVersion(project Project, visit func(path string, e Entry)) {
	seen := map[located]bool{}
	var enter func(tree Tree, name string, e Entry)
	enter = func(tree Tree, name string, e Entry) {
		if e.Kind == File {
			visit(name, e)
		}
		if e.Kind != Folder || seen[located{name, e}] {
			return
		}
		seen[located{name, e}] = true
		for _, inside := range tree.list(e) {
			enter(tree, path.Join(name, inside.Name), inside)
		}
	}
	for step := range s.Steps(project) {
		enter(s.TreeOf(step), ".", step.root())
	}
}

// HashOf returns the hash that a checkpoint has for a file with this content.
func HashOf(path string) (Hash, error) {
	h, _, err := hashOf(path)
	return h, err
}
