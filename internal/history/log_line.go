package history

import (
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/patch"
)

// Line is a row as the log shows it, or a run of rows that changed nothing of note.
type Line struct {
	Heading
	// Entries are those of the row that are shown, oldest first.
	Entries []*keep.Entry
	// Changes are those of note, the most telling first. Built counts a build's files.
	Changes []checkpoint.Change
	Built   int
	// Git is what has become of the repository's state.
	Git []GitEvent
	// Worktrees are the linked ones in which something has changed.
	Worktrees []string
	// Between, if not empty, is the author of changes that are no step's.
	Between Author
	// Session is the step's.
	Session string
	// Quiet counts the rows of a run.
	Quiet int
	// Certainty says how much is known of what else has changed.
	Certainty Certainty

	step *checkpoint.Step
}

func (l *Line) setChanges(row *Row, all []checkpoint.Change, ignored map[string]bool) {
	l.Certainty = row.certainty(all)
	if row.isRestore() {
		ignored = nil
	}
	built := row.view.builtAmong(all, ignored)
	for _, c := range patch.Files(all) {
		switch {
		case touchesGap(c):
		case built[c.Path]:
			l.Built++
		default:
			l.Changes = append(l.Changes, c)
		}
	}
	// What is lost tells more than what is new, and what git does in its folder least.
	rank := func(c checkpoint.Change) int {
		switch {
		case c.IsGitAtWork(), c.IsRebuildable():
			return 2
		case c.Before.Kind == checkpoint.Absent:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(l.Changes, func(a, b checkpoint.Change) int { return rank(a) - rank(b) })
}

// setGit replaces the bare sign that something has happened in .git.
func (l *Line) setGit(row *Row) {
	events, isKnown := row.GitEvents()
	if isKnown {
		l.Git = events
		l.Changes = slices.DeleteFunc(l.Changes, isSignOfGit)
	}
}

func (l Line) paths() (paths []string) {
	for _, c := range l.Changes {
		if !c.IsOfGit() {
			paths = append(paths, filepath.Join(l.Dir, c.Path))
		}
	}
	return withWatched(paths, l.Entries)
}

func (l Line) continuesWith(older Line) bool {
	hasGap := func(line Line) bool { return line.Certainty >= PartlyKnown }
	isSameWork := l.Agent == older.Agent && l.Dir == older.Dir && l.Session == older.Session
	if l.Quiet == 0 || !isSameWork || older.StartsStretch(l) {
		return false
	}
	return hasGap(l) == hasGap(older) && !older.step.IsDamaged
}

// StartsStretch reports whether a line is the last of another stretch of work than the newer one above it.
func (l Line) StartsStretch(above Line) bool {
	if l.Time.IsZero() || above.Time.IsZero() {
		return false
	}
	newer := checkpoint.Step{Time: above.Time, Continues: above.step != nil && above.step.Continues}
	return !newer.Follows(&checkpoint.Step{Time: l.Time})
}
