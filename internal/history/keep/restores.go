package keep

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
)

// This file is what the store holds for agentsh's own restores.

// KeepDisplaced saves what a restore is about to replace, under the record e. Whatever
// the settings say, all of it is kept or the error says why not.
func (s *Store) KeepDisplaced(e Entry, loss effect.Effect) error {
	unlimited := *s
	unlimited.MaxSize = math.MaxInt64
	k := &keeper{store: &unlimited, entry: e}
	k.keep(loss)
	switch {
	case k.failure != nil && k.entry.Outcome == Kept:
		// The restore will not happen.
		files.RemoveTree(k.entry.folder, time.Time{})
		return k.failure
	case k.failure != nil, k.entry.Outcome == Kept:
		return k.failure
	}
	e.Outcome = Kept
	e.noteMounts(files.ReadMounts(), e.AllPaths())
	return s.Note(&e)
}

// A mark is a file beside the entries that says that an entry or a step has been taken back.
// It is not in the entry, which a sandbox may not let one write.
const (
	markPrefix = ".undo-"
	done       = "done"
)

// MarkUndone notes that what has this id is taken back.
func (s *Store) MarkUndone(id string) {
	_ = s.Dirs.WriteInStore(inState, func(root string) error {
		return files.WriteCache(filepath.Join(root, markPrefix+id), []byte(done))
	})
}

// Unmark takes that note away.
func (s *Store) Unmark(id string) {
	for _, root := range s.Roots() {
		_ = os.Remove(filepath.Join(root, markPrefix+filepath.Base(id)))
	}
}

// Undone returns the ids that are marked.
func (s *Store) Undone() map[string]bool {
	marks := map[string]bool{}
	for _, root := range s.Roots() {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if id, isMark := strings.CutPrefix(entry.Name(), markPrefix); isMark && !marks[id] {
				state, _ := files.Read(filepath.Join(root, entry.Name()))
				marks[id] = string(state) == done
			}
		}
	}
	return marks
}
