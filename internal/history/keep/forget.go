package keep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Holds reports whether the entry has a copy at or in a path.
func (e *Entry) Holds(path string) bool { return len(e.copiesIn(path)) > 0 }

func (e *Entry) copiesIn(path string) []string {
	list := []string{e.copies().of(path)}
	for i, held := range e.Paths {
		if files.Within(string(held), path) {
			list = append(list, e.copyOf(i))
		}
	}
	return slices.DeleteFunc(list, func(kept string) bool { return kept == "" || !files.Exists(kept) })
}

// DropCopies deletes those at or in a path. The record stays, and says that they are lost.
func (e *Entry) DropCopies(path string) error {
	for _, kept := range e.copiesIn(path) {
		// The copy of a folder has that folder's mode.
		_ = os.Chmod(filepath.Dir(kept), 0o700)
		files.RemoveTree(kept, time.Time{})
	}
	if left := e.copiesIn(path); len(left) > 0 {
		return fmt.Errorf("%s could not be deleted", names.Show(left[0]))
	}
	return nil
}

// Forget deletes the entries with these ids.
func (s *Store) Forget(ids ...string) (err error) {
	var hidden []string
	for _, slot := range slotsIn(s.Roots()...) {
		if slices.Contains(ids, slot.id) {
			err = errors.Join(err, slot.hide())
			hidden = append(hidden, slot.hidden())
		}
	}
	s.PruneFully()
	for _, folder := range hidden {
		if files.Exists(folder) {
			err = errors.Join(err, fmt.Errorf("%s could not be deleted", names.Show(folder)))
		}
	}
	return errors.Join(err, s.Problem())
}
