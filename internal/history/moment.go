package history

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Moment is a project's files at some time.
type Moment struct {
	// Step is the one that came next.
	Step *checkpoint.Step
	view *view
	// since, if not zero, says that no command has started after this time. Step is
	// then the last before it, and stands only for the files that have changed since.
	since time.Time
	// scope is the paths that were asked for.
	scope checkpoint.Scope
}

const start = "start"

// MeansMoment tells whether a word that was typed in dir is one that At takes, or else a path.
func (h *History) MeansMoment(word, dir string) (bool, error) {
	if _, isTime := parseTime(word, time.Now()); word == start || (isTime && !files.Exists(filepath.Join(dir, word))) {
		return true, nil
	}
	return h.means(word, dir, func(word string) bool {
		_, isTime := parseTime(word, time.Now())
		return word == start || isTime || h.isID(word)
	})
}

// At returns the moment that a word names for the project of dir: "start", a time, or a step's id.
// Paths, as typed in dir, narrow it. Each must have been there then, or be there now.
func (h *History) At(when, dir string, paths []string) (*Moment, error) {
	m, err := h.moment(strings.TrimPrefix(cmp.Or(when, start), idMark), dir)
	switch {
	case err != nil:
		return nil, err
	case m.Step.IsDamaged:
		return nil, errors.New("the step that came then is damaged in the store; `agentsh log` lists the others")
	case m.Step.IsExpired:
		const text = "the files from before step %s (%s) are no longer kept, nor are older ones; " +
			"`agentsh log` lists the later steps"
		return nil, fmt.Errorf(text, m.Step.ID, m.Step.Time.Local().Format("Jan 2 15:04"))
	}
	m.Step = h.Checkpoints.Finished(m.Step)
	scope, err := m.view.scope(dir, paths)
	if err != nil {
		return nil, err
	}
	for _, name := range scope {
		if m.tree().At(name).Kind == checkpoint.Absent && !files.Exists(m.view.real(name)) {
			const text = "there was no %s before step %s, and there is none now"
			return nil, exit.BadInput(fmt.Errorf(text, names.Show(name), m.Step.ID))
		}
	}
	m.scope = m.view.withOtherSpellings(scope, m.tree())
	return m, nil
}

func (h *History) moment(when, dir string) (*Moment, error) {
	at, isTime := parseTime(when, time.Now())
	if when != start && !isTime {
		return h.beforeStep(when, dir)
	}
	project := h.ProjectOf(dir)
	v := h.viewOf(project)
	if project.Path == "" || !v.hasSteps() {
		return nil, h.whyNoSteps(project, dir)
	}
	if !isTime {
		if first := v.start(); first != nil {
			return &Moment{Step: first, view: v}, nil
		}
	}
	return v.after(at), nil
}

func (v *view) start() *checkpoint.Step { return checkpoint.StartOf(v.steps()) }

// after returns the moment before the first command that started after a time.
func (v *view) after(at time.Time) *Moment {
	var first *checkpoint.Step
	for row := range v.commands() {
		switch {
		case row.Step.IsDamaged, !row.Step.Time.Before(at):
			first = row.Step
		case first == nil:
			return &Moment{Step: row.Step, view: v, since: at}
		default:
			return &Moment{Step: first, view: v}
		}
	}
	return &Moment{Step: cmp.Or(first, &checkpoint.Step{IsDamaged: true}), view: v}
}

func (h *History) beforeStep(id, dir string) (*Moment, error) {
	if !h.isID(id) {
		const text = "%q is no step's id of four characters or more, not `start`, and no time such as 20m, 2d, " +
			"14:05 or yesterday; `agentsh log` lists the steps"
		return nil, cmp.Or(h.Problem(), exit.BadInput(fmt.Errorf(text, id)))
	}
	target, err := h.Find(id, dir)
	if err != nil {
		return nil, err
	}
	if target.Row == nil {
		const text = "%s is an entry, and no step; `agentsh undo %[1]s` brings back what it holds"
		return nil, exit.BadInput(fmt.Errorf(text, target.Entry.ID))
	}
	return &Moment{Step: target.Row.Step, view: target.Row.view}, nil
}

// Project returns the folder of the moment's.
func (m *Moment) Project() string { return m.view.project.Path }

func (m *Moment) tree() checkpoint.Tree { return m.view.treeOf(m.Step) }

// changes returns those from the moment to now, and the linked worktrees whose changes it leaves out.
func (m *Moment) changes() (changes []checkpoint.Change, worktrees []string) {
	changes = checkpoint.Diff(m.tree(), m.view.now(), m.view.withDatabases(m.scope, m.tree()))
	if !m.since.IsZero() {
		changes = slices.DeleteFunc(changes, func(c checkpoint.Change) bool {
			return !checkpoint.HasChangedSince(m.view.real(c.Path), m.since)
		})
	}
	if slices.ContainsFunc(m.scope, func(name string) bool { return m.view.worktreeAround(name) != "" }) {
		return changes, nil
	}
	return m.view.withoutWorktrees(changes)
}

// Patch returns the changes from the moment to now.
func (m *Moment) Patch() patch.Patch {
	changes, _ := m.changes()
	return patch.Of(m.Project(), m.tree(), m.view.now(), changes, m.scope)
}
