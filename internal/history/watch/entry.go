package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
)

// BetweenSteps stands for the command of changes that are nobody's.
const BetweenSteps = "between steps"

// withoutKept leaves out the changes that have an entry already: a shim's, a restore's, or one from another root.
func (l *look) withoutKept(changes []change) []change {
	if len(changes) == 0 {
		return nil
	}
	oldest := slices.MinFunc(changes, func(a, b change) int { return a.Since.Compare(b.Since) })
	entries := l.Entries.Since(oldest.Since)
	return slices.DeleteFunc(changes, func(c change) bool {
		return slices.ContainsFunc(entries, func(e *keep.Entry) bool { return l.accountsFor(e, c) })
	})
}

func (l *look) accountsFor(e *keep.Entry, c change) bool {
	path := string(c.Path)
	switch {
	case e.Script, !e.Time.After(c.Since):
		return false
	case c.Stamp == 0:
		return slices.Contains(e.AllPaths(), path)
	case c.Copy == "":
		return e.Holds(path)
	}
	return keep.AreAlike(e.PlaceOf(path), c.copyIn(l.root))
}

// keep makes the entry for some changes of one step, or for nil of nobody. Files with no copy get one of their own.
func (l *look) keep(author *Step, changes []change) error {
	kept, lost := l.entryOf(author, changes), l.entryOf(author, changes)
	kept.Outcome, lost.Outcome = keep.Kept, keep.NotKept
	var earlier, results []string
	// A new file may be one that has been moved there, and that could not be put back.
	mayRemoveNew := author != nil && !slices.ContainsFunc(changes, func(c change) bool {
		return l.isLost(c) && c.now.Kind == checkpoint.Absent
	})
	for _, c := range changes {
		isNew := c.Stamp == 0
		switch {
		case l.isLost(c):
			lost.Paths = append(lost.Paths, c.Path)
			lost.Why = cmp.Or(lost.Why, c.WhyNot, "the store has lost its copy")
			continue
		case isNew && !mayRemoveNew:
			continue
		case !isNew:
			kept.Paths = append(kept.Paths, c.Path)
			earlier = append(earlier, c.copyIn(l.root))
		}
		if !isNew && l.isWorthMerging(c) {
			results = append(results, string(c.Path))
		}
		after := Version(string(c.Path))
		kept.Watched.Changes = append(kept.Watched.Changes, keep.Change{Path: c.Path, IsNew: isNew, After: after})
	}
	if len(lost.Paths) > 0 {
		_ = l.Entries.KeepWatched(lost, nil, nil)
	}
	if len(kept.Changes()) == 0 {
		return nil
	}
	return l.Entries.KeepWatched(kept, earlier, results)
}

func (l *look) isLost(c change) bool {
	return c.Stamp != 0 && (c.Copy == "" || !files.Exists(c.copyIn(l.root)))
}

// isWorthMerging is false of a key, which nobody edits by lines, and whose new version need not be in the store.
func (l *look) isWorthMerging(c change) bool {
	const largest = 1 << 20
	if c.now.Kind != checkpoint.File || c.now.Size > largest {
		return false
	}
	return c.IsAlways || !l.Entries.Dirs.MayBeCredential(string(c.Path))
}

// entryOf dates a step's entry as early as it can be, since what the step's shims have kept are later versions.
// Nobody's comes just before the step that has found it.
func (l *look) entryOf(author *Step, changes []change) keep.Entry {
	if author == nil {
		home := effect.Path(l.Entries.Dirs.Home)
		return keep.Entry{Time: l.at.Add(-time.Nanosecond), Dir: home, Command: BetweenSteps, Watched: &keep.Watched{}}
	}
	step := author.Step
	at := step.Time
	for _, c := range changes {
		if c.Since.After(at) {
			at = c.Since
		}
	}
	return keep.Entry{
		Time: at.Add(time.Nanosecond), Agent: step.Agent, Dir: author.Dir, Command: step.Command, Shell: step.Shell,
		Watched: &keep.Watched{Began: step.Time},
	}
}
