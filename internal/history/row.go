package history

import (
	"iter"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/watch"
)

// Row is one command: its step, and what its shims kept or refused. These have rows too:
// an entry whose command has no checkpoint, what has changed between steps, and a whole session.
type Row struct {
	// Step is nil for such an entry. Else it is the row's first checkpoint.
	Step *checkpoint.Step
	// Entries are newest first.
	Entries []*keep.Entry
	// Between, if not empty, is the author of changes that are no step's.
	Between Author
	// IsSession: the row stands for all its Parts, which are newest first.
	IsSession bool
	Parts     []*Row

	view *view
	// spans are those in which the row may have changed files, newest first.
	spans []*span
}

// IsStep reports whether the row is that of one step.
func (r *Row) IsStep() bool { return r.Step != nil && r.Between == "" && !r.IsSession }

// Heading says which command a row is.
type Heading struct {
	ID   string
	Time time.Time
	// Agent is empty for a person, and Dir the project or else the command's folder.
	Agent, Command, Dir string
}

// Heading returns the row's id, time and command, whichever kind of row it is.
func (r *Row) Heading() Heading {
	switch {
	case r.Step == nil:
		return HeadingOf(r.Entries[0])
	case r.IsSession:
		return Heading{r.Step.Session, r.Step.Time, r.Step.Agent, WholeSession, r.view.project.Path}
	case r.Between != "" || r.Step.IsEnd:
		return Heading{r.Step.BetweenID(), r.Step.Time, "", BetweenSteps, r.view.project.Path}
	}
	return Heading{r.Step.ID, r.Step.Time, r.Step.Agent, r.Step.Command, r.view.project.Path}
}

// These stand for the command of a row that is no step.
const (
	BetweenSteps = watch.BetweenSteps
	WholeSession = "the session"
)

// HeadingOf returns the heading of an entry.
func HeadingOf(e *keep.Entry) Heading {
	return Heading{e.ID, e.Time, e.Agent, e.Command, string(e.Dir)}
}

func (r *Row) time() time.Time { return r.Heading().Time }

func (r *Row) before() checkpoint.Tree { return r.view.treeOf(r.Step) }

func (r *Row) after() checkpoint.Tree {
	if len(r.spans) == 0 {
		return r.before()
	}
	return r.spans[0].after()
}

// inner returns the checkpoints that shims took during the command, newest first.
func (r *Row) inner() (list []*checkpoint.Step) {
	for _, s := range r.spans {
		if r.IsStep() && s.from.IsInner && s.from.Shell == r.Step.Shell {
			list = append(list, s.from)
		}
	}
	return list
}

// HasEnd reports whether a checkpoint was taken when the row's command had ended.
func (r *Row) HasEnd() bool {
	if len(r.spans) == 0 {
		return true
	}
	return r.spans[0].to != nil && r.spans[0].to.IsEnd
}

// finish completes the row's checkpoints, if they had to be cut short and nobody has done so.
func (r *Row) finish() {
	if r.Step != nil {
		r.Step = r.view.Checkpoints.Finished(r.Step)
	}
	for _, s := range r.spans {
		s.finish()
	}
}

// restoreEntry returns what takes the row back, if it is one of agentsh's own restores.
func (r *Row) restoreEntry() *keep.Entry {
	if at := slices.IndexFunc(r.Entries, (*keep.Entry).IsRestore); at >= 0 {
		return r.Entries[at]
	}
	return nil
}

// mark is the name under which the row counts as taken back. A repository has only its part of a step from above.
func (r *Row) mark() string {
	if r.Step != nil && r.view.isFromAbove(r.Step) {
		return r.Heading().ID + "-" + r.view.project.Key
	}
	return r.Heading().ID
}

func (r *Row) hasID(id string) bool {
	return slices.ContainsFunc(r.versions(), func(v version) bool { return v.id() == id })
}

func (r *Row) isRestore() bool { return r.restoreEntry() != nil || (r.IsStep() && r.Step.IsRewind) }

// made reports whether the row's command is the one that made an entry, if no later one is.
func (r *Row) made(e *keep.Entry) bool {
	switch step := r.Step; {
	case !r.IsStep():
		return false
	case e.Watched != nil:
		return !e.IsNobodys() && step.Time.Equal(e.Watched.Began)
	case e.IsRestore() || step.IsRewind:
		return step.ID == e.ID || step.ID == e.Step
	case step.IsDamaged, step.Time.After(e.Time), step.Agent != e.Agent, step.Command == agentStarts:
		return false
	case step.Shell != 0 && e.Shell != 0:
		return step.Shell == e.Shell
	}
	return files.Within(string(e.Dir), r.Step.Project.Path)
}

// joiner gives entries to the commands that made them.
type joiner struct {
	nextCommand func() (*Row, bool)
	// waiting are the commands that have been read, and not yet passed on.
	waiting []*Row
}

// command returns the one so many places on, or nil.
func (j *joiner) command(ahead int) *Row {
	for len(j.waiting) <= ahead {
		row, has := j.nextCommand()
		if !has {
			return nil
		}
		j.waiting = append(j.waiting, row)
	}
	return j.waiting[ahead]
}

// place reports whether it has found the entry's command.
func (j *joiner) place(e *keep.Entry) bool {
	// Other commands may have started while a long one ran.
	const mostOvertaking = 64
	for ahead := 0; ahead < mostOvertaking && j.command(ahead) != nil; ahead++ {
		if row := j.command(ahead); row.made(e) {
			row = j.whereItRan(ahead, e)
			row.Entries = append(row.Entries, e)
			return true
		}
	}
	return false
}

// whereItRan picks, for watched files, among the rows that one command has in several projects. first is the nearest.
func (j *joiner) whereItRan(first int, e *keep.Entry) *Row {
	for ahead := first; e.Watched != nil && j.command(ahead) != nil; ahead++ {
		switch row := j.command(ahead); {
		case row.Step.Time.Before(e.Watched.Began):
			return j.command(first)
		case row.made(e) && files.Within(string(e.Dir), row.view.project.Path):
			return row
		}
	}
	return j.command(first)
}

// join yields the commands with their entries, and a row for each other entry. All are newest first.
func join(commands iter.Seq[*Row], entries iter.Seq[*keep.Entry]) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		next, stop := iter.Pull(commands)
		defer stop()
		j := &joiner{nextCommand: next}
		passOn := func(isDue func(*Row) bool) (goesOn bool) {
			for row := j.command(0); row != nil && isDue(row); row = j.command(0) {
				j.waiting = j.waiting[1:]
				if !yield(row) {
					return false
				}
			}
			return true
		}
		for e := range entries {
			if !passOn(func(row *Row) bool { return row.Step.IsDamaged || row.Step.Time.After(e.Time) }) {
				return
			}
			if !j.place(e) && !yield(&Row{Entries: []*keep.Entry{e}}) {
				return
			}
		}
		passOn(func(*Row) bool { return true })
	}
}

// rows yields a project's, newest first, or all for the zero Project.
// It calls damaged for each entry that it cannot read.
func (h *History) rows(project Project, damaged func(error)) iter.Seq[*Row] {
	if project.Path != "" {
		return h.viewOf(project).rows(damaged)
	}
	var logs []iter.Seq[*Row]
	for _, project := range h.Checkpoints.Projects() {
		logs = append(logs, (&view{History: h, project: project}).commands())
	}
	return join(checkpoint.Merge(logs, (*Row).time), h.entries(damaged))
}

func (v *view) rows(damaged func(error)) iter.Seq[*Row] {
	belongs := v.ownerTest()
	return join(v.commands(), func(yield func(*keep.Entry) bool) {
		for e := range v.entries(damaged) {
			if belongs(e) && !yield(e) {
				return
			}
		}
	})
}

func ignoreDamage(error) {}
