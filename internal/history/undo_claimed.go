package history

import (
	"cmp"
	"slices"
	"sync"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/patch"
)

// This file decides which of a row's changes a bare undo takes for the agent's, and which it only names.

// passBetween notes what has changed by no step.
func (s *search) passBetween(row *Row) {
	if s.undone[row.Heading().ID] {
		return
	}
	if row.Between == Other {
		s.others.add(row.Worked(nil).Paths...)
		return
	}
	changes, _ := row.changes(nil)
	changes = slices.DeleteFunc(patch.Files(changes), func(c checkpoint.Change) bool { return !c.IsKnown() })
	if len(changes) == 0 {
		return
	}
	built := row.built(changes)
	for _, c := range changes {
		if !built[c.Path] && !s.rewritten[row.view.real(c.Path)] {
			s.unclaimed = append(s.unclaimed, c.Path)
			s.unclaimedIn = cmp.Or(s.unclaimedIn, row.Heading().ID)
		}
	}
}

// claimed returns the changes that the row's command has most likely made itself, and that matter.
func (s *search) claimed(row *Row, hasEntries bool) (claimed []checkpoint.Change) {
	all, _ := row.changes(nil)
	all = slices.DeleteFunc(all, func(c checkpoint.Change) bool { return c.IsRebuildable() || c.IsGitAtWork() })
	if len(all) == 0 {
		return nil
	}
	built, isDealtWith := row.built(all), s.dealtWithIn(row)
	for _, c := range all {
		path := row.view.real(c.Path)
		isGap := touchesGap(c)
		switch {
		case built[c.Path], isDealtWith(c):
		case isGap && row.Step.Only == checkpoint.Deletes && hasEntries:
		case isGap, s.canHaveMade(row, c):
			claimed = append(claimed, c)
		case !s.rewritten[path]:
			s.unclaimed = append(s.unclaimed, c.Path)
			s.unclaimedIn = cmp.Or(s.unclaimedIn, row.Step.ID)
		}
	}
	return claimed
}

// dealtWithIn returns a test for the changes that are back, by an entry or a twin, and for a script's cleaning.
func (s *search) dealtWithIn(row *Row) func(checkpoint.Change) bool {
	back, cleaned := pathSet{}, pathSet{}
	back.add(s.twins[row.Step.Time.UnixNano()]...)
	for _, e := range row.keptEntries() {
		switch {
		case s.undone[e.ID]:
			back.add(e.AllPaths()...)
		case e.Script:
			cleaned.add(e.AllPaths()...)
		}
	}
	isTracked := sync.OnceValue(func() func(string) bool { return s.Checkpoints.Tracked(row.view.project) })
	return func(c checkpoint.Change) bool {
		path := row.view.real(c.Path)
		return back.has(path) || (cleaned.has(path) && !isTracked()(c.Path))
	}
}

// canHaveMade is false of a change that came long after the start of a step whose end is not known.
func (s *search) canHaveMade(row *Row, c checkpoint.Change) bool {
	path := row.view.real(c.Path)
	switch {
	case row.HasEnd():
		return true
	case s.rewritten[path], !row.view.now().At(c.Path).IsLike(c.After):
		return true // its time tells nothing
	}
	return !checkpoint.HasChangedSince(path, row.Step.Time.Add(checkpoint.LongestStep))
}
