package history

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// selection is what going back to a moment takes back: all since then, but for what is known to be another's.
type selection struct {
	// changes lead from what is wanted to the present.
	changes []checkpoint.Change
	// worktrees are the linked ones whose changes are left out.
	worktrees []string
	// others are the paths that keep another's change, and unknown those with a change by nobody knows whom.
	others, unknown map[string]bool
	// conflicts are those in which the two cannot be told apart, with the reason.
	conflicts map[string]error
}

// end returns the files at the end of the moment's range: the present ones, or those of a later moment.
func (m *Moment) end() checkpoint.Tree {
	if m.until != nil {
		return m.view.treeOf(m.until)
	}
	return m.view.now()
}

// spans returns those of the moment's range, newest first.
func (m *Moment) spans() (list []*span) {
	isInRange := m.until == nil
	for s := range m.view.spans() {
		if isInRange {
			list = append(list, s)
		}
		isInRange = isInRange || s.from.ID == m.until.ID
		if s.from.ID == m.Step.ID {
			break
		}
	}
	return list
}

func (m *Moment) selection() selection {
	sel := selection{others: map[string]bool{}, unknown: map[string]bool{}, conflicts: map[string]error{}}
	sel.changes = checkpoint.Diff(m.tree(), m.end(), m.view.withDatabases(m.scope, m.tree()))
	if !m.IsPlain {
		m.keepOthers(&sel)
	}
	if !m.since.IsZero() {
		sel.changes = slices.DeleteFunc(sel.changes, func(c checkpoint.Change) bool {
			return !checkpoint.HasChangedSince(m.view.real(c.Path), m.since)
		})
	}
	if !slices.ContainsFunc(m.scope, func(name string) bool { return m.view.worktreeAround(name) != "" }) {
		sel.changes, sel.worktrees = m.view.withoutWorktrees(sel.changes)
	}
	return sel
}

// keepOthers works out anew each path that another has changed.
func (m *Moment) keepOthers(sel *selection) {
	spans := m.spans()
	isOthers := othersIn(spans)
	for _, s := range spans {
		if s.isOneStepsAlone() {
			continue
		}
		for _, c := range s.changes(nil) {
			switch step, _ := s.authorOf(c); {
			case step != nil, !m.scope.Has(c.Path), c.IsGitAtWork(), touchesGap(c):
			case isOthers(s, c):
				sel.others[c.Path] = true
			default:
				sel.unknown[c.Path] = true
			}
		}
	}
	if len(sel.others) == 0 {
		return
	}
	ours := edits{}
	for _, s := range spans {
		for _, c := range s.changes(nil) {
			if sel.others[c.Path] && !isOthers(s, c) {
				ours.add(c)
			}
		}
	}
	sel.changes = slices.DeleteFunc(sel.changes, func(c checkpoint.Change) bool { return sel.others[c.Path] })
	for path, list := range ours {
		now := m.end().At(path)
		wanted, err := m.view.unwind(m.end(), list)
		switch {
		case isOfOthersDatabase(path, sel.others):
			sel.conflicts[path] = errDatabaseChanged
		case err != nil && now.Kind == checkpoint.Absent && !m.hasNewFile(sel.others):
			// The other has deleted it, and that stays so.
		case err != nil && now.Kind == checkpoint.Absent:
			sel.conflicts[path] = errors.New("it has since been deleted or renamed")
		case err != nil:
			sel.conflicts[path] = err
			sel.changes = append(sel.changes, edits{path: list}.joined()...)
		case !wanted.IsLike(now) || wanted.Mode != now.Mode:
			sel.changes = append(sel.changes, checkpoint.Change{Path: path, Before: wanted, After: now})
		}
	}
	// The files of a database go back together, or not at all.
	for _, c := range sel.changes {
		isOthers := func(other string) bool { return sel.others[other] }
		if slices.ContainsFunc(m.view.otherFilesOf(c.Path, m.tree()), isOthers) {
			sel.conflicts[c.Path] = errDatabaseChanged
		}
	}
	sel.noteObstacles(m.end())
	sortChanges(sel.changes)
}

// hasNewFile reports whether one of the paths is a file that was not there, and so may be a renamed one.
func (m *Moment) hasNewFile(paths map[string]bool) bool {
	for name := range paths {
		if m.tree().At(name).Kind == checkpoint.Absent && m.end().At(name).HasContent() {
			return true
		}
	}
	return false
}

var errDatabaseChanged = errors.New("its database has changed again since")

// isOfOthersDatabase is true of a log whose main file another has changed, as closing the database does.
func isOfOthersDatabase(name string, others map[string]bool) bool {
	return files.DatabaseOf(name) != name && !files.IsSharedMemory(name) && others[files.DatabaseOf(name)]
}

// othersIn returns a test of whether a change in one of the spans is known to be another's.
// A repository that has appeared between steps counts as that, since no edit tool makes one.
func othersIn(spans []*span) func(*span, checkpoint.Change) bool {
	var repositories checkpoint.Scope
	for _, s := range spans {
		if s.isOneStepsAlone() {
			continue
		}
		for _, c := range s.changes(nil) {
			isMark := c.IsOfGit() || isHeadOfBareRepository(c, s.after())
			isNew := isMark && c.Before.Kind == checkpoint.Absent && path.Dir(c.Path) != "."
			if step, _ := s.authorOf(c); isNew && step == nil {
				repositories = append(repositories, path.Dir(c.Path))
			}
		}
	}
	return func(s *span, c checkpoint.Change) bool {
		step, author := s.authorOf(c)
		isInNewRepository := len(repositories) > 0 && repositories.Has(c.Path)
		return step == nil && (author == Other || isInNewRepository)
	}
}

// isHeadOfBareRepository goes by the three names that git itself looks for.
func isHeadOfBareRepository(c checkpoint.Change, tree checkpoint.Tree) bool {
	hasFolder := func(name string) bool { return tree.At(path.Join(path.Dir(c.Path), name)).Kind == checkpoint.Folder }
	return path.Base(c.Path) == "HEAD" && hasFolder("objects") && hasFolder("refs")
}

// start returns the first step of the newest stretch of work that has changed anything, or nil.
func (v *view) start() *checkpoint.Step {
	var newest, first *checkpoint.Step
	var stretch []*checkpoint.Step
	hasChanged := false
	for s := range v.spans() {
		if first != nil && !s.from.IsDamaged && !s.from.IsRewind && !first.Follows(s.from) {
			start := checkpoint.StartOf(slices.Values(stretch))
			if hasChanged {
				return start
			}
			newest = cmp.Or(newest, start)
			first, stretch = nil, nil
		}
		if s.from.IsAgents() {
			first = s.from
		}
		stretch = append(stretch, s.from)
		// What follows the end of a stretch is not its work.
		isInStretch := len(s.running) > 0 || s.to == nil || s.to.Follows(s.from)
		if isInStretch && !hasChanged {
			hasChanged = s.mayHaveAgentsChange()
		}
	}
	if start := checkpoint.StartOf(slices.Values(stretch)); hasChanged || newest == nil {
		return start
	}
	return newest
}

func (s *span) mayHaveAgentsChange() bool {
	return slices.ContainsFunc(s.changes(nil), func(c checkpoint.Change) bool {
		step, author := s.authorOf(c)
		isByAgent := step != nil && !step.IsRewind
		return author == Unknown || isByAgent
	})
}
