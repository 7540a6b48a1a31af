package history

import (
	"errors"
	"iter"
	"math"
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
