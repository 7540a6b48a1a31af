package history

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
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
	// IsPlain takes back all since then, also what is known to be another's.
	IsPlain bool
	// WithGit takes back git's state too.
	WithGit bool
	view    *view
	// until, if not nil, is a later checkpoint that stands for the present.
	until *checkpoint.Step
	// since, if not zero, says that no command has started after this time. Step is
	// then the last before it, and stands only for the files that have changed since.
	since time.Time
	// scope is the paths that were asked for.
	scope checkpoint.Scope
}

const start = "start"

// looksLikeTime is true of what a person may mean as one, such as 1w, 3days or 2026-12-30.
func looksLikeTime(word string) bool {
	unit := strings.TrimLeft(word, "0123456789:-")
	return unit != word && !strings.ContainsAny(unit, "./")
}

// MeansMoment tells whether a word that was typed in dir is one that At takes, or else a path.
func (h *History) MeansMoment(word, dir string) (bool, error) {
	if _, isTime := parseTime(word, time.Now()); word == start || (isTime && !files.Exists(filepath.Join(dir, word))) {
		return true, nil
	}
	if looksLikeTime(word) && !h.isID(word) && !h.knowsPath(h.Resolve(dir, word)) {
		return true, nil // At says which times it takes
	}
	return h.means(word, dir, func(word string) bool {
		_, isTime := parseTime(word, time.Now())
		return word == start || isTime || h.isID(word)
	})
}

// At returns the moment that a word names for the project of dir: "start", a time, or an id.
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

// after returns the moment before the first command that started after a time.
func (v *view) after(at time.Time) *Moment {
	var first *checkpoint.Step
	for step := range v.steps() {
		switch {
		case step.IsDamaged, !step.Time.Before(at) && step.BeginsStep():
			first = step
		case !step.Time.Before(at):
		case first == nil:
			return &Moment{Step: step, view: v, since: at}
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

// Project returns the folder of the moment's project.
func (m *Moment) Project() string { return m.view.project.Path }

func (m *Moment) tree() checkpoint.Tree { return m.view.treeOf(m.Step) }

// Range is At, with a later moment that stands for the present unless that is "". isPlain is Moment.IsPlain.
func (h *History) Range(from, to, dir string, paths []string, isPlain bool) (*Moment, error) {
	if to == "" {
		m, err := h.At(from, dir, paths)
		if err == nil {
			m.IsPlain = isPlain
		}
		return m, err
	}
	m, err := h.At(from, dir, nil)
	later, laterErr := h.At(to, dir, nil)
	if err = cmp.Or(err, laterErr); err != nil {
		return nil, err
	}
	if later.view.project != m.view.project {
		return nil, exit.BadInput(errors.New("the two moments are of different projects"))
	}
	if later.since.IsZero() {
		m.until = later.Step
	}
	// There are no authors backwards in time.
	m.IsPlain = isPlain || !later.Step.Time.After(m.Step.Time)
	m.scope, err = m.view.scope(dir, paths)
	return m, err
}

// Patch returns the changes that a rewind to the moment would take back, and how many paths keep another's.
func (m *Moment) Patch() (p patch.Patch, others int) {
	sel := m.selection()
	return patch.Of(m.Project(), m.tree(), m.end(), sel.changes, m.scope), len(m.view.filesAmong(sel.others))
}

// filesAmong leaves out the paths that only hold others of them, and sorts the rest.
func (v *view) filesAmong(paths map[string]bool) []string {
	holds := map[string]bool{}
	for name := range paths {
		holds[path.Dir(name)] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(paths)), func(name string) bool { return holds[name] })
}
