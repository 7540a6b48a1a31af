package keep

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// In a sandbox, entries go to a stand-in in a temporary directory, which the system may sweep.
// The next process that can write the real store moves them there.

func (s *Store) standIns() []string {
	own := filepath.Join(s.Dirs.State, inState)
	return slices.DeleteFunc(slices.Clone(s.Roots()), func(root string) bool { return root == own || !files.MayWrite(root) })
}

// strays leaves out an entry that its command or a person may still be at work on: a refusal can be approved.
func strays(roots []string) []slot {
	return slices.DeleteFunc(slotsIn(roots...), func(s slot) bool {
		e, err := s.read()
		isYoung := time.Since(s.time) < time.Hour
		return err == nil && isYoung && (e.Outcome == Refused || e.Unreviewed)
	})
}

// HasStrays reports whether a stand-in has entries that this process could move.
func (s *Store) HasStrays() bool {
	return s.Dirs.State != "" && len(strays(s.standIns())) > 0 && s.Dirs.CanWriteStore(inState)
}

// Adopt moves them. A kill at any point leaves each in at least one of the two places.
func (s *Store) Adopt() {
	if !s.HasStrays() {
		return
	}
	s.roots = nil
	defer s.Lock()()
	own, undone := filepath.Join(s.Dirs.State, inState), s.Undone()
	for _, stray := range strays(s.standIns()) {
		if move(stray, own) == nil {
			noteUse(own, stray)
			noteUse(filepath.Dir(stray.folder), slot{used: -stray.used, class: stray.class})
		}
	}
	for id, isUndone := range undone {
		if isUndone && !files.Exists(filepath.Join(own, markPrefix+id)) {
			s.MarkUndone(id)
		}
	}
}

func move(stray slot, root string) error {
	target := filepath.Join(root, filepath.Base(stray.folder))
	if os.Rename(stray.folder, target) == nil {
		return nil
	}
	if !files.Exists(target) {
		if stray.used > files.Room(root) {
			return errDiskFull
		}
		building := filepath.Join(root, buildingPrefix+stray.id)
		files.RemoveTree(building, time.Time{})
		_, _, err := linkTree(stray.folder, building)
		if err == nil {
			err = os.Rename(building, target)
		}
		if err != nil {
			files.RemoveTree(building, time.Time{})
			return err
		}
	}
	return stray.hide()
}
