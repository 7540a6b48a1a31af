package checkpoint

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// Forget deletes a project's checkpoints, or all for "".
func (s *Store) Forget(project string) (err error) {
	for _, sh := range s.shelves() {
		err = errors.Join(err, s.rewrite(sh, func(step *Step) bool { return project != "" && step.Project != project }))
	}
	return errors.Join(err, s.Problem())
}

// ForgetPath takes a path out of all of a project's checkpoints, as if it had been skipped. It returns how many had it.
func (s *Store) ForgetPath(project, path string) (count int, err error) {
	for _, sh := range s.shelves() {
		r, had := s.recorder(sh, project), map[string]bool{}
		_ = os.Remove(sh.of(project, "index"))
		failed := s.rewrite(sh, func(step *Step) bool {
			if step.Project != project {
				return true
			}
			if root := r.without(s.TreeOf(step), step.root(), strings.Split(path, "/")); root != step.root() {
				had[step.ID] = true
				step.setRoot(root)
			}
			return true
		})
		count, err = count+len(had), errors.Join(err, failed)
	}
	return count, errors.Join(err, s.Problem())
}

func (r *recorder) without(tree Tree, e Entry, path []string) Entry {
	if len(path) == 0 {
		return Entry{Name: e.Name, Kind: Skipped}
	}
	entries := slices.Clone(tree.list(e))
	at := slices.IndexFunc(entries, func(inside Entry) bool { return inside.Name == path[0] })
	if at < 0 {
		return e
	}
	entries[at] = r.without(tree, entries[at], path[1:])
	return r.putListing(e, entries)
}
