package history

import (
	"errors"
	"iter"
	"math"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/patch"
)

// Query asks for a part of the history.
type Query struct {
	// Project is the zero Project for all.
	Project Project
	// Path, if not empty, is a real path whose history is wanted.
	Path        string
	Most        int
	WithScripts bool
}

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

// Certainty says whether a line's changes are all.
type Certainty int

const (
	// AllKnown means that they are.
	AllKnown Certainty = iota
	// RecordedKnown leaves open what has happened inside a folder that is left out on purpose.
	RecordedKnown
	// PartlyKnown is for a checkpoint that was cut short.
	PartlyKnown
	// NothingKnown is for one that is missing, damaged or no longer kept.
	NothingKnown
)

// Log is the newest part of a history.
type Log struct {
	Lines []Line
	// ByScripts counts the entries of scripts that it leaves out. HasMore: there are older lines.
	ByScripts int
	HasMore   bool
	Related   []Related
	// Sessions sum up the steps of the lines, newest first.
	Sessions sessions
	Damage   error
}

// Log returns the lines, newest first.
func (h *History) Log(q Query) (log Log) {
	next, stop := iter.Pull(h.rowsFor(q, func(err error) { log.Damage = errors.Join(log.Damage, err) }))
	defer stop()
	// git is asked once for each batch. Most logs are full after the first.
	// Thousands of quiet commands are not read for the sake of one line.
	size, rowsLeft := 4*min(q.Most, 1000)+4, max(12*min(q.Most, math.MaxInt32), 200)
	for ; len(log.Lines) <= q.Most; size *= 2 {
		if q.Path == "" && rowsLeft <= 0 {
			log.HasMore = true
			break
		}
		rowsLeft -= size
		var batch []*Row
		for row, has := next(); has; row, has = next() {
			if batch = append(batch, row); len(batch) == size {
				break
			}
		}
		log.add(batch, q)
		if len(batch) < size {
			break
		}
	}
	log.HasMore = log.HasMore || len(log.Lines) > q.Most
	log.Lines = log.Lines[:min(len(log.Lines), q.Most)]
	if q.Project.Path != "" && q.Path == "" {
		log.Related = h.relatedTo(q.Project)
	}
	return log
}

func (h *History) rowsFor(q Query, damaged func(error)) iter.Seq[*Row] {
	if q.Path != "" {
		return h.rowsAround(q.Path)
	}
	return h.rows(q.Project, damaged)
}

func (r *Row) scopeOf(q Query) checkpoint.Scope {
	if q.Path == "" || r.Step == nil {
		return nil
	}
	name, _ := r.view.inside(q.Path)
	return checkpoint.Scope{name}
}

func (l *Log) add(rows []*Row, q Query) {
	patches, worktrees := make([]patch.Patch, len(rows)), make([][]string, len(rows))
	for i, row := range rows {
		if row.Step != nil {
			var changes []checkpoint.Change
			changes, worktrees[i] = row.changes(row.scopeOf(q))
			patches[i] = row.patchOf(changes, row.scopeOf(q))
		}
	}
	ignored := make([]map[string]bool, len(rows))
	if q.Path == "" {
		ignored = patch.Ignored(patches...)
	}
	for i, row := range rows {
		if len(l.Lines) > q.Most {
			return
		}
		line := Line{Heading: row.Heading(), Between: row.Between, Worktrees: worktrees[i], step: row.Step}
		line.Entries = l.shownEntries(row, q)
		if row.Step != nil {
			line.setChanges(row, patches[i].Changes, ignored[i])
		}
		if row.Step != nil && q.Path == "" {
			line.setGit(row)
		}
		if row.IsStep() && len(l.Lines) < q.Most {
			line.Session = row.Step.Session
			l.Sessions.add(row, line.paths())
		}
		switch {
		case len(line.Entries)+len(line.Git)+len(line.Changes)+len(line.Worktrees) > 0:
			l.Lines = append(l.Lines, line)
		case row.IsStep() && q.Path == "" && !row.view.isFromAbove(row.Step):
			l.addQuiet(line)
		}
	}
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

// shownEntries counts the deletions by scripts, or gives each a line of its own.
func (l *Log) shownEntries(row *Row, q Query) (shown []*keep.Entry) {
	for _, e := range row.Entries {
		switch {
		case e.IsRestore() && row.Step != nil:
		case !e.Script || e.Outcome == keep.Refused:
			shown = append(shown, e)
		case q.WithScripts:
			l.Lines = append(l.Lines, Line{Heading: HeadingOf(e), Entries: []*keep.Entry{e}})
		default:
			l.ByScripts++
		}
	}
	slices.Reverse(shown)
	return shown
}

func (l *Line) setChanges(row *Row, all []checkpoint.Change, ignored map[string]bool) {
	l.Certainty = row.certainty(all)
	if row.isRestore() {
		ignored = nil
	}
	built := builtAmong(all, ignored)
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

// certainty says whether the row's changes, which are given, are all.
func (r *Row) certainty(changes []checkpoint.Change) Certainty {
	switch {
	case r.IsStep() && r.Step.Only == checkpoint.Reads:
		return AllKnown
	case len(r.spans) == 0:
		return RecordedKnown
	case r.before().At(".").Kind.IsGap(), r.after().At(".").Kind.IsGap():
		return NothingKnown
	case slices.ContainsFunc(changes, touchesGap):
		return PartlyKnown
	case !r.Step.SeesAll, slices.ContainsFunc(r.spans, func(s *span) bool { return len(s.running) > 1 }):
		return RecordedKnown
	}
	return AllKnown
}

// touchesGap is true of a change of which one side is missing from its checkpoint.
func touchesGap(c checkpoint.Change) bool { return c.Before.Kind.IsGap() || c.After.Kind.IsGap() }

// Certainty says whether the changes of a patch of the row are all.
func (r *Row) Certainty(p patch.Patch) Certainty { return r.certainty(p.Changes) }

// addQuiet joins neighbouring rows of one project and one stretch that changed nothing of note.
func (l *Log) addQuiet(line Line) {
	line.Quiet = 1
	if len(l.Lines) == 0 || !l.Lines[len(l.Lines)-1].continuesWith(line) {
		l.Lines = append(l.Lines, line)
		return
	}
	// The run has the id of its first step, which is the moment before all of them.
	run := &l.Lines[len(l.Lines)-1]
	line.Quiet += run.Quiet
	line.Built += run.Built
	line.Certainty = max(line.Certainty, run.Certainty)
	*run = line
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
