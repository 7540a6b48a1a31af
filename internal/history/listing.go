package history

import (
	"slices"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/patch"
)

// Worked is a row with the paths that it has changed.
type Worked struct {
	Heading
	Session string
	Between Author
	// Paths are those of the recorded changes, and LeftOut those of the others.
	Paths, LeftOut []string
	// Entries are the ids of what its shims kept or refused.
	Entries   []string
	IsPartial bool
	Git       []GitEvent
}

// Worked returns what the row has changed in a scope. The row must have a checkpoint.
func (r *Row) Worked(scope checkpoint.Scope) Worked {
	w := Worked{Heading: r.Heading(), Between: r.Between, Paths: []string{}, LeftOut: []string{}, Entries: []string{}}
	w.IsPartial = r.Step.Missed > 0
	if r.Between == "" {
		w.Session = r.Step.Session
	}
	changes, _ := r.changes(scope)
	w.Git = []GitEvent{}
	if events, isKnown := r.GitEvents(); isKnown && len(scope) == 0 {
		w.Git = append(w.Git, events...)
		changes = slices.DeleteFunc(changes, isSignOfGit)
	}
	for _, c := range patch.Files(r.patchOf(changes, scope).Changes) {
		if c.IsKnown() {
			w.Paths = append(w.Paths, r.view.real(c.Path))
		} else {
			w.LeftOut = append(w.LeftOut, r.view.real(c.Path))
		}
	}
	if len(scope) == 0 {
		w.Paths = withWatched(w.Paths, r.Entries)
	}
	for _, e := range r.Entries {
		w.Entries = append(w.Entries, e.ID)
	}
	return w
}

// Listing is a part of the history with nothing folded. Each list is newest first.
type Listing struct {
	Steps, Between []Worked
	Sessions       sessions
}

// List returns the newest steps, and what has changed between them and since.
func (h *History) List(q Query) (list Listing) {
	for row := range h.rowsFor(q, ignoreDamage) {
		if len(list.Steps) == q.Most {
			break
		}
		if row.Step == nil || row.Step.IsDamaged {
			continue
		}
		w := row.Worked(row.scopeOf(q))
		isAskedFor := row.IsStep() && q.Path == "" && !row.view.isFromAbove(row.Step)
		switch {
		case !isAskedFor && len(w.Paths)+len(w.LeftOut)+len(w.Git) == 0:
		case row.IsStep():
			list.Steps = append(list.Steps, w)
			list.Sessions.add(row, w.Paths)
		default:
			list.Between = append(list.Between, w)
		}
	}
	return list
}
