// Package history joins a project's checkpoints and undo's entries into what a person
// sees of an agent's work, and takes parts of that work back.
package history

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Timeline is one user's record.
type Timeline struct {
	Dirs        places.Dirs
	Checkpoints *checkpoint.Store
	Entries     *keep.Store
}

// New returns the timeline in these folders. The two stores share the limits.
func New(limits config.Undo, dirs places.Dirs) *Timeline {
	t := &Timeline{dirs, &checkpoint.Store{Undo: limits, Dirs: dirs}, &keep.Store{Undo: limits, Dirs: dirs}}
	t.Checkpoints.UsedByUndo, t.Entries.UsedByCheckpoints, t.Entries.TakeBackRewind = t.Entries.Budgeted, t.Checkpoints.Used, t.takeBackRewind
	return t
}

// Find returns the step or the entry whose id starts so.
func (t *Timeline) Find(id string) (*checkpoint.Step, *keep.Entry, error) {
	steps := t.Checkpoints.Find(id)
	matches := slices.DeleteFunc(t.Entries.IDs(), func(other string) bool { return !strings.HasPrefix(other, strings.ToLower(id)) })
	for _, step := range steps {
		matches = append(matches, step.ID)
	}
	switch {
	case len(matches) > 1:
		return nil, nil, exit.BadInput(fmt.Errorf("%q starts %d ids, such as %s and %s; %w", id, len(matches), matches[0], matches[1], keep.ErrNoEntry))
	case len(steps) == 1:
		return steps[0], nil, nil
	}
	e, err := t.Entries.Find(id)
	if errors.Is(err, keep.ErrNoEntry) {
		err = exit.BadInput(err)
	}
	return nil, e, err
}

// IsID reports whether a word starts the id of any step or entry.
func (t *Timeline) IsID(word string) bool {
	startsSo := func(id string) bool { return strings.HasPrefix(id, strings.ToLower(word)) }
	return word != "" && strings.Trim(word, "0123456789abcdefABCDEF") == "" && (slices.ContainsFunc(t.Entries.IDs(), startsSo) || t.Checkpoints.Find(word) != nil)
}

// Moment is a project's files at some time.
type Moment struct {
	// Step is the one that came next.
	Step *checkpoint.Step
	// since, if not zero, says that no command has started after this time. Step is
	// then the last before it, and stands only for the files that have changed since.
	since time.Time
}

// IsMoment reports whether a word is one that At takes.
func (t *Timeline) IsMoment(word string) bool {
	_, isTime := parseTime(word, time.Now())
	return word == "start" || isTime || t.IsID(word)
}

// At returns the moment that a word names for the project of dir: "start", a time, or a step's id.
func (t *Timeline) At(when, dir string) (Moment, error) {
	m, err := t.at(when, dir)
	if err == nil {
		m.Step = t.Checkpoints.Finished(m.Step)
	}
	return m, err
}

func (t *Timeline) at(when, dir string) (Moment, error) {
	at, isTime := parseTime(when, time.Now())
	if when != "start" && !isTime {
		return t.atStep(when)
	}
	steps, err := t.stepsOf(dir)
	if err != nil {
		return Moment{}, err
	}
	if !isTime {
		if start := checkpoint.StartOf(steps); start != nil {
			return Moment{Step: start}, nil
		}
		return Moment{Step: steps[len(steps)-1]}, nil
	}
	for _, step := range slices.Backward(steps) {
		if !step.Time.Before(at) {
			return Moment{Step: step}, nil
		}
	}
	return Moment{steps[0], at}, nil
}

func (t *Timeline) atStep(id string) (Moment, error) {
	if !t.IsID(id) {
		return Moment{}, exit.BadInput(fmt.Errorf("%q is no step's id, not `start`, and no time such as 20m or 14:05; `agentsh log` lists the steps", id))
	}
	step, e, err := t.Find(id)
	if e != nil {
		return Moment{}, exit.BadInput(fmt.Errorf("%s is an entry, and no step; `agentsh undo %[1]s` brings back what it holds", e.ID))
	}
	return Moment{Step: step}, err
}

// stepsOf returns all steps of the project of dir, newest first, or why it has none.
func (t *Timeline) stepsOf(dir string) ([]*checkpoint.Step, error) {
	project := t.Checkpoints.ProjectOf(dir)
	if steps := t.Checkpoints.Steps(project, math.MaxInt); project != "" && len(steps) > 0 {
		return steps, nil
	}
	if err := t.Checkpoints.Problem(); err != nil {
		return nil, err
	}
	if _, whyNot := t.Dirs.RecordedProject(dir); whyNot != "" {
		return nil, fmt.Errorf("%s gets no checkpoints, since %s; run this in a project, or pass -C DIR", t.Show(dir), whyNot)
	}
	return nil, fmt.Errorf("%s has no checkpoints: no agent's command has reached agentsh there lately", t.Show(project))
}

// Show writes a path for a message.
func (t *Timeline) Show(path string) string { return names.Show(t.Dirs.Abbreviate(path)) }

// parseTime reads a time ago, such as 20m, or the last time that the clock showed one such as 14:05.
func parseTime(word string, now time.Time) (at time.Time, ok bool) {
	if ago, err := time.ParseDuration(word); err == nil && ago >= 0 && word != "0" {
		return now.Add(-ago), true
	}
	for _, layout := range []string{"15:04", "15:04:05"} {
		if clock, err := time.Parse(layout, word); err == nil {
			at = time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
			if at.After(now) {
				at = at.AddDate(0, 0, -1)
			}
			return at, true
		}
	}
	return at, false
}

// Scope turns the paths that were typed in dir into those of a project. A link at the end of one is meant itself.
func Scope(project, dir string, typed []string) (scope checkpoint.Scope, err error) {
	for _, path := range typed {
		if path = Resolve(dir, path); !files.Within(path, project) {
			return nil, exit.BadInput(fmt.Errorf("%s lies outside the project %s", names.Show(path), names.Show(project)))
		}
		relative, _ := filepath.Rel(project, path)
		scope = append(scope, filepath.ToSlash(relative))
	}
	return scope, nil
}

// Resolve returns the real path of one that was typed in dir, and may be gone.
func Resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		return filepath.Join(dir, path)
	}
	return filepath.Join(places.RealAsFarAsItExists(filepath.Dir(filepath.Clean(path))), filepath.Base(path))
}

// ScopeAt is Scope for paths that must have been there at a moment, or be there now.
func (t *Timeline) ScopeAt(m Moment, dir string, typed []string) (checkpoint.Scope, error) {
	if !files.Within(dir, m.Step.Project) {
		dir = m.Step.Project
	}
	scope, err := Scope(m.Step.Project, dir, typed)
	for _, path := range scope {
		if t.Checkpoints.TreeOf(m.Step).At(path).Kind == checkpoint.Absent && !files.Exists(filepath.Join(m.Step.Project, path)) {
			return nil, exit.BadInput(fmt.Errorf("there was no %s before step %s, and there is none now", names.Show(path), m.Step.ID))
		}
	}
	return scope, err
}

// counts reports whether a change between the moment's step and the present came after the moment.
func (m Moment) counts(c checkpoint.Change) bool {
	return m.since.IsZero() || checkpoint.HasChangedSince(filepath.Join(m.Step.Project, c.Path), m.since)
}

// FolderOf returns the folder that tells the project of a real path: that of a file, and a folder itself.
func FolderOf(path string) string {
	if places.IsFolder(path) {
		return path
	}
	return filepath.Dir(path)
}
