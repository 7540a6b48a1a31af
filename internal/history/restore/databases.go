package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// The files of a database are restored together, or not at all. Any other file is a set of one.

// withCompanions puts those last, so that any other wish for their paths counts.
func withCompanions(wishes []Item) []Item {
	all := slices.Clone(wishes)
	for _, wish := range wishes {
		all = append(all, wish.Companions...)
	}
	return all
}

func (it *Item) isOfFile() bool {
	return it.Wanted.Kind != Folder && it.Wanted.Kind != InGit && !it.standsAsFolder()
}

// setsAmong returns the items of files by the path of their main file.
func setsAmong(items []*Item) map[string][]*Item {
	sets := map[string][]*Item{}
	for _, it := range items {
		if it.Outcome == Restored && it.isOfFile() {
			main := files.DatabaseOf(it.Path)
			sets[main] = append(sets[main], it)
		}
	}
	return sets
}

// holdBackDatabases leaves as it is each set of which one file cannot go back.
func (p *planner) holdBackDatabases(list []*Item) {
	for main, set := range setsAmong(list) {
		if !p.hasFile(main) {
			continue
		}
		for _, path := range files.DatabaseFiles(main) {
			if outcome, why := p.obstacleAt(path, set[0]); outcome != Undecided {
				holdBack(set, outcome, fmt.Errorf("it belongs with %s: %w", names.Show(filepath.Base(path)), why))
				break
			}
		}
	}
}

// hasFile reports whether one stands at a path, or is wished there.
func (p *planner) hasFile(path string) bool {
	if own := p.items[path]; own != nil {
		return own.isOfFile()
	}
	if _, isMount := p.mounts[path]; isMount {
		return false
	}
	now, _ := p.look(path)
	return now != nil && !now.IsDir()
}

var errOfAnotherMoment = errors.New("it has changed since that version was kept")

// obstacleAt returns why a path keeps an item of its set from being restored, or Undecided.
func (p *planner) obstacleAt(path string, it *Item) (Outcome, error) {
	own := p.items[path]
	switch {
	case !p.hasFile(path), own != nil && own.Outcome == Restored:
		return Undecided, nil
	case own == nil, own.Outcome == AlreadySo:
		return p.obstacleInStaying(path, own, it)
	case own.Outcome == NotRecorded && p.isUntouchedSince(path, it.KeptAt):
		return p.obstacleInStaying(path, own, it)
	case files.IsSharedMemory(path) && own.Outcome != InUse:
		return Undecided, nil
	case own.Outcome == LeftOut:
		return NotRecorded, own.Why
	}
	return own.Outcome, files.Cause(own.Why)
}

// obstacleInStaying is obstacleAt for a file that is to stay as it is. own may be nil.
func (p *planner) obstacleInStaying(path string, own, it *Item) (Outcome, error) {
	now, _ := p.look(path)
	if now == nil {
		return Undecided, nil
	}
	if err := p.writers.check(path, now); err != nil {
		return InUse, err
	}
	isVouchedFor := own != nil || files.IsSharedMemory(path) || it.KeptAt.IsZero()
	if !isVouchedFor && !p.isUntouchedSince(path, it.KeptAt) {
		return InConflict, errOfAnotherMoment
	}
	return Undecided, nil
}

func (p *planner) isUntouchedSince(path string, t time.Time) bool {
	if t.IsZero() || p.mounts.IsShare(path) {
		return false
	}
	now, _ := p.look(path)
	return now != nil && !now.ModTime().After(t)
}

func holdBack(set []*Item, outcome Outcome, why error) {
	for _, it := range set {
		it.Outcome, it.Why = outcome, why
	}
}

// databasesAmong returns the sets of several files that get content, and the other items apart.
func databasesAmong(items []*Item) (sets [][]*Item, others []*Item) {
	isInSet := map[*Item]bool{}
	for _, set := range setsAmong(items) {
		if len(set) > 1 && slices.ContainsFunc(set, func(it *Item) bool { return it.Wanted.Kind == File }) {
			sets = append(sets, set)
			for _, it := range set {
				isInSet[it] = true
			}
		}
	}
	return sets, slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return isInSet[it] })
}

// writeDatabase changes nothing until all of the new files are whole. The set is in the order of its paths.
func (w *writer) writeDatabase(set []*Item) {
	built := map[*Item]string{}
	defer func() {
		for _, temp := range built {
			_ = os.Remove(temp)
		}
	}()
	build := func(it *Item) error {
		if err := w.enter(it.Path); err != nil || it.Wanted.Kind == Nothing || it.mender() != nil {
			return err
		}
		built[it] = files.TempBeside(it.Path)
		return it.Wanted.Content.Build(built[it], it.Path)
	}
	place := func(it *Item) error {
		if temp, isBuilt := built[it]; isBuilt {
			return os.Rename(temp, it.Path)
		}
		if it.Wanted.Kind == Nothing {
			return removeIfThere(it.Path)
		}
		return it.mender().Overwrite(it.Path)
	}
	for _, step := range []func(*Item) error{build, (*Item).checkUnchanged, removeCompanion, place} {
		for _, it := range set {
			if err := step(it); err != nil {
				why := fmt.Errorf("%s: %w", names.Show(filepath.Base(it.Path)), files.Cause(err))
				holdBack(set, outcomeOfFailure(err), why)
				return
			}
		}
	}
}

// removeCompanion comes before any file is placed, so that even a kill leaves no log beside the wrong main file.
func removeCompanion(it *Item) error {
	if files.DatabaseOf(it.Path) == it.Path || it.mender() != nil {
		return nil
	}
	return removeIfThere(it.Path)
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
