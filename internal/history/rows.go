package history

import (
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
)

// Worked is a step with all that changed from it to the next, or to now.
type Worked struct {
	*checkpoint.Step
	Changes []checkpoint.Change
}

// Paths returns those of the changes.
func (w Worked) Paths() []string {
	paths := []string{}
	for _, c := range w.Changes {
		paths = append(paths, filepath.Join(w.Project, c.Path))
	}
	return paths
}

// Steps returns at most so many steps of a project, or of all for "", newest first.
func (t *Timeline) Steps(project string, scope checkpoint.Scope, most int) (list []Worked) {
	projects := []string{project}
	if project == "" {
		projects = t.Checkpoints.Projects()
	}
	next := map[*checkpoint.Step]*checkpoint.Step{}
	for _, project := range projects {
		steps := t.Checkpoints.Steps(project, most)
		for i, step := range steps {
			if list = append(list, Worked{Step: step}); i > 0 {
				next[step] = steps[i-1]
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Worked) int { return b.Time.Compare(a.Time) })
	list = list[:min(most, len(list))]
	for i, w := range list {
		var after checkpoint.Tree
		if later := next[w.Step]; later != nil {
			after = t.Checkpoints.TreeOf(later)
		} else {
			after = t.Checkpoints.Present(w.Project)
		}
		list[i].Changes = Files(Known(t.PatchOf(w.Step, after, scope).Changes))
	}
	return list
}

// Row is a line of the log: a step, an entry, or a run of steps that changed nothing of note.
type Row struct {
	Time    time.Time
	Project string
	// Step has the changes of note, the most telling first. Built counts the others.
	Step  *Worked
	Built int
	Entry *keep.Entry
	// Quiet counts the steps of a run.
	Quiet int
}

// Log is the newest part of a timeline.
type Log struct {
	Rows []Row
	// ByScripts counts the entries of scripts that it leaves out. HasMore: there are older rows.
	ByScripts int
	HasMore   bool
	Damage    error
}

// Query asks for a Log.
type Query struct {
	// Project is empty for all.
	Project string
	// Path, if not empty, is a real path whose history is wanted.
	Path        string
	Most        int
	WithScripts bool
}

// Log returns the rows, newest first.
func (t *Timeline) Log(q Query) (log Log) {
	var scope checkpoint.Scope
	if q.Path != "" {
		scope, _ = Scope(q.Project, q.Project, []string{q.Path})
	}
	listing := t.Entries.List(math.MaxInt, !q.WithScripts)
	log.ByScripts, log.Damage = listing.Folded, listing.Damage
	var entries []Row
	for _, e := range listing.Entries {
		if e.Step == "" && t.Entries.BelongsTo(q.Project, e) && (q.Path == "" || holds(e, q.Path)) {
			entries = append(entries, Row{Time: e.Time, Project: string(e.Dir), Entry: e})
		}
	}
	// Most logs are full after a few steps, so more are read only as needed.
	for most := 2*min(q.Most, math.MaxInt32) + 2; ; most *= 8 {
		var steps []Worked
		if q.Path == "" || scope != nil {
			steps = t.Steps(q.Project, scope, most)
		}
		hasOlder := len(steps) == most
		rows := slices.Concat(rowsOf(steps, q.Path != ""), entries)
		slices.SortStableFunc(rows, func(a, b Row) int { return b.Time.Compare(a.Time) })
		if hasOlder {
			rows = slices.DeleteFunc(rows, func(r Row) bool { return r.Time.Before(steps[most-1].Time) })
		}
		if rows = fold(rows); len(rows) > q.Most || !hasOlder {
			log.Rows, log.HasMore = rows[:min(len(rows), q.Most)], len(rows) > q.Most
			return log
		}
	}
}

func rowsOf(steps []Worked, isForPath bool) (rows []Row) {
	changed, ignored := map[string][]checkpoint.Change{}, map[string]map[string]bool{}
	for _, w := range steps {
		changed[w.Project] = append(changed[w.Project], w.Changes...)
	}
	for project, changes := range changed {
		if !isForPath {
			ignored[project] = ignoredAmong(project, changes)
		}
	}
	for _, w := range steps {
		row := Row{Time: w.Time, Project: w.Project, Step: &w}
		w.Changes, row.Built = withoutChurn(w.Changes, ignored[w.Project])
		if len(w.Changes) == 0 {
			row.Quiet = 1
		}
		if len(w.Changes) > 0 || !isForPath {
			rows = append(rows, row)
		}
	}
	return rows
}

// withoutChurn takes out what a build writes: ignored files that are new, or that change by the handful.
// An overwritten .env stays, and so do ignored files that are only deleted.
func withoutChurn(changes []checkpoint.Change, ignored map[string]bool) (notable []checkpoint.Change, built int) {
	const handful = 5
	counts := map[string]int{}
	for _, c := range changes {
		if ignored[c.Path] {
			counts[Letter(c)]++
		}
	}
	written := counts["A"] + counts["M"]
	notable = slices.DeleteFunc(slices.Clone(changes), func(c checkpoint.Change) bool {
		isNested := filepath.Dir(c.Path) != "."
		return ignored[c.Path] && (Letter(c) == "A" || isNested && written >= handful && counts["D"] <= written)
	})
	// What is lost tells more than what is new.
	isNew := func(c checkpoint.Change) int { return map[string]int{"A": 1}[Letter(c)] }
	slices.SortStableFunc(notable, func(a, b checkpoint.Change) int { return isNew(a) - isNew(b) })
	return notable, len(changes) - len(notable)
}

// fold joins neighbouring steps of one project and one stretch that changed nothing of note.
func fold(rows []Row) (folded []Row) {
	for _, row := range rows {
		last := len(folded) - 1
		if last < 0 || row.Quiet == 0 || folded[last].Quiet == 0 || folded[last].Project != row.Project || !folded[last].Step.Follows(row.Step.Step) {
			folded = append(folded, row)
			continue
		}
		// The run has the id of its first step, which is the moment before all of them.
		row.Quiet, row.Built = row.Quiet+folded[last].Quiet, row.Built+folded[last].Built
		folded[last] = row
	}
	return folded
}

// StartsStretch reports whether a row is the last of another stretch of work than the newer one above it.
func (r Row) StartsStretch(above Row) bool {
	newer := checkpoint.Step{Time: above.Time, Continues: above.Step != nil && above.Step.Continues}
	return !newer.Follows(&checkpoint.Step{Time: r.Time})
}
