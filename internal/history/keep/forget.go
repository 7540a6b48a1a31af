package keep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Holds reports whether the entry has a copy at or in a path.
func (e *Entry) Holds(path string) bool { return len(e.copiesIn(path)) > 0 }

// HoldsAllOf reports whether a path is one of the entry's, or lies in one.
func (e *Entry) HoldsAllOf(path string) bool { return e.copies().of(path) != "" }

func (e *Entry) copiesIn(path string) []string {
	list := []string{e.copies().of(path)}
	for i, held := range e.Paths {
		if files.Within(string(held), path) {
			list = append(list, e.copyOf(i))
		}
	}
	for _, c := range e.Changes() {
		if files.Within(string(c.Path), path) {
			list = append(list, e.PlaceOfResult(string(c.Path)))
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
	if err := appendForgotten(e, path); err != nil {
		return err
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
	for _, root := range s.Roots() {
		s.sweep(root, time.Time{})
		_ = os.Remove(filepath.Join(root, usageName))
	}
	for _, folder := range hidden {
		if files.Exists(folder) {
			err = errors.Join(err, fmt.Errorf("%s could not be deleted", names.Show(folder)))
		}
	}
	return errors.Join(err, s.Problem())
}

// The file forgotten of an entry has the paths of the copies that were dropped, so that they are not taken for damage.
const forgottenName = "forgotten"

func appendForgotten(e *Entry, path string) error {
	text, _ := files.Read(filepath.Join(e.folder, forgottenName))
	return files.WriteCache(filepath.Join(e.folder, forgottenName), fmt.Appendf(text, "%q\n", path))
}

func (e *Entry) forgotten() (paths []string) {
	text, _ := files.Read(filepath.Join(e.folder, forgottenName))
	for line := range strings.Lines(string(text)) {
		if path, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			paths = append(paths, e.followed(path))
		}
	}
	return paths
}

var errForgotten = errors.New("it was forgotten with `agentsh undo --forget`")

// IsForgotten reports whether the copy was deleted at a person's wish.
func (c *Copy) IsForgotten() bool { return errors.Is(c.Lost, errForgotten) }
