package history

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/history/watch"
)

// This file is what taking back a watched file needs beyond what any entry does.

// wishesAgainstNew returns the removal of each watched file that was not there before the oldest of the entries.
func wishesAgainstNew(entries ...*keep.Entry) (wishes []restore.Item) {
	isNew := map[string]bool{}
	for _, e := range entries {
		maps.DeleteFunc(isNew, func(path string, _ bool) bool { return e.HoldsAllOf(path) })
		for _, c := range e.Changes() {
			if c.IsNew {
				isNew[string(c.Path)] = true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(isNew)) {
		wishes = append(wishes, restore.Item{Path: path})
	}
	return wishes
}

// watchedChange is one of an entry's.
type watchedChange struct {
	keep.Change
	entry *keep.Entry
}

// changesOf returns those of a path, newest first, and none if a shim's entry has a part in it.
func changesOf(path string, entries []*keep.Entry) (list []watchedChange) {
	for _, e := range entries {
		if e.Watched == nil && e.HoldsAllOf(path) {
			return nil
		}
		for _, c := range e.Changes() {
			if string(c.Path) == path {
				list = append(list, watchedChange{c, e})
			}
		}
	}
	return list
}

// spareLaterEdits narrows an intent to what its steps have themselves done to watched files.
func (h *History) spareLaterEdits(in *intent) {
	entries := slices.DeleteFunc(slices.Clone(in.git), (*keep.Entry).IsNobodys)
	if !slices.ContainsFunc(entries, func(e *keep.Entry) bool { return e.Watched != nil }) {
		return
	}
	spare := func(wishes []restore.Item) []restore.Item {
		for i, wish := range wishes {
			if changes := changesOf(wish.Path, entries); len(changes) > 0 && wish.Outcome == restore.Undecided {
				wishes[i] = h.wishWithout(wish, changes)
			}
		}
		return wishes
	}
	in.wishes = spare(in.wishes)
	in.source = FromStep
	if anew := in.anew; anew != nil {
		in.anew = func() []restore.Item { return spare(anew()) }
	}
}

// wishWithout returns the plain wish if nobody else has changed the file, and else a merge or a conflict.
func (h *History) wishWithout(wish restore.Item, changes []watchedChange) restore.Item {
	version, isUntouched := watch.Version(wish.Path), true
	for _, c := range changes {
		before := watch.Version(c.entry.PlaceOf(wish.Path))
		isUntouched = isUntouched && (version == c.After || version == before)
		version = before
	}
	if isUntouched {
		return wish
	}
	info, err := os.Lstat(wish.Path)
	text, isText := textAt(wish.Path)
	for _, c := range changes {
		after, hasAfter := textAt(c.entry.PlaceOfResult(wish.Path))
		before, hasBefore := textAt(c.entry.PlaceOf(wish.Path))
		if err != nil || !isText || !hasAfter || !hasBefore {
			return restore.Item{Path: wish.Path, Outcome: restore.InConflict, Why: errChangedAgain}
		}
		if text, err = patch.Merge(after, text, before); err != nil {
			why := fmt.Errorf("%w, in %w", errChangedAgain, err)
			return restore.Item{Path: wish.Path, Outcome: restore.InConflict, Why: why}
		}
	}
	merged := h.Checkpoints.Stored(h.Checkpoints.Compose(text, info.Mode()&files.ModeBits))
	return restore.Item{Path: wish.Path, Wanted: restore.Version{Kind: restore.File, Content: merged}, IsMerged: true}
}

func textAt(path string) (text []byte, isText bool) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	text, err := files.ReadUpTo(path, patch.LargestText)
	return text, err == nil && patch.IsText(text)
}

// ThroughLink returns where a link leads, if that file and not the link itself is what a watch last saw change.
// So ~/.zshrc stands for the file in a repository of dotfiles. It returns any other real path as it is.
func (h *History) ThroughLink(path string) string {
	chain := watch.RealPaths(path)
	if len(chain) == 1 {
		return path
	}
	for e := range h.entries(ignoreDamage) {
		at := slices.IndexFunc(chain, e.Holds)
		if at == 0 || (at > 0 && e.Watched != nil) {
			return chain[at]
		}
	}
	return path
}

// passNobodys notes an entry that a bare undo leaves alone.
func (s *search) passNobodys(e *keep.Entry) {
	for _, path := range e.AllPaths() {
		if !s.rewritten[path] {
			s.unclaimed = append(s.unclaimed, s.Dirs.Abbreviate(path))
			s.unclaimedIn = cmp.Or(s.unclaimedIn, e.ID)
		}
	}
}
