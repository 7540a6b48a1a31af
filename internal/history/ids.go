package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// shortestID is how many characters of an id must be given, as with git. Fewer are too often a folder's name.
const shortestID = 4

// idMark before a word says that it is an id or a moment, and no path.
const idMark = "@"

func looksLikeID(word string) bool {
	return len(word) >= shortestID && strings.Trim(word, "0123456789abcdefABCDEF") == ""
}

// Target is what an id names. A restore is both a step and an entry.
type Target struct {
	// Row is nil for an entry alone, and Entry for a step alone.
	Row   *Row
	Entry *keep.Entry
	// Elsewhere are the other projects in which a session has worked.
	Elsewhere []Project
}

// idsFrom returns all that start with a word, and the lines of the logs among them.
func (h *History) idsFrom(word string) (ids []string, matches []checkpoint.Match) {
	if !looksLikeID(word) {
		return nil, nil
	}
	prefix := strings.ToLower(word)
	ids = slices.DeleteFunc(h.Entries.IDs(), func(id string) bool { return !strings.HasPrefix(id, prefix) })
	matches = h.Checkpoints.Search(word)
	// The time after a step has an id too, which the log seldom shows. That must not make another ambiguous.
	isHidden := func(m checkpoint.Match) bool { return m.Kind == checkpoint.OfBetween }
	if shown := slices.DeleteFunc(slices.Clone(matches), isHidden); len(shown)+len(ids) > 0 {
		matches = shown
	}
	for _, match := range matches {
		ids = append(ids, match.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids), matches
}

func (h *History) isID(word string) bool {
	ids, _ := h.idsFrom(word)
	return len(ids) > 0
}

// Find returns what has an id that starts with word. A step of a folder above is narrowed to the project of dir.
func (h *History) Find(word, dir string) (Target, error) {
	word = strings.TrimPrefix(word, idMark)
	ids, matches := h.idsFrom(word)
	const hint = "`agentsh log` lists them"
	switch {
	case len(ids) > 1:
		const text = "%q starts %d ids, such as %s and %s; %s"
		return Target{}, exit.BadInput(fmt.Errorf(text, word, len(ids), ids[0], ids[1], hint))
	case len(ids) == 0 && h.Problem() != nil:
		return Target{}, h.Problem()
	case len(word) < shortestID:
		const text = "%q is too short for an id, which needs %d characters; %s"
		return Target{}, exit.BadInput(fmt.Errorf(text, word, shortestID, hint))
	case len(ids) == 0:
		return Target{}, exit.BadInput(fmt.Errorf("there is no entry or step %q; %s", word, hint))
	}
	var target Target
	if len(matches) > 0 {
		target.Row = h.rowOf(matches, dir)
	}
	for _, match := range matches {
		other := match.Step.Project
		isAnother := target.Row != nil && !files.Within(target.Row.view.project.Path, other.Path)
		if isAnother && !target.Row.hasTwinsOfAll(other) {
			target.Elsewhere = append(target.Elsewhere, other)
		}
	}
	if target.Row != nil && !slices.Contains(h.Entries.IDs(), ids[0]) {
		return target, nil
	}
	e, err := h.Entries.Find(ids[0])
	if err != nil {
		return Target{}, err
	}
	h.followFolderOf(e)
	follow(e, h.renames())
	target.Entry = e
	return target, nil
}

// followFolderOf looks for the project in which an entry was made, in case that has been renamed.
func (h *History) followFolderOf(e *keep.Entry) {
	for _, project := range h.Checkpoints.Projects() {
		if files.Within(string(e.Dir), project.Path) {
			h.follow(project)
		}
	}
}

// rowOf prefers the project of dir. It returns nil for a step that has been pruned meanwhile.
func (h *History) rowOf(matches []checkpoint.Match, dir string) *Row {
	here, match := h.ProjectOf(dir), matches[0]
	projects := []Project{h.follow(match.Step.Project)}
	for _, other := range matches {
		own := h.follow(other.Step.Project)
		if own == here || (files.Within(here.Path, own.Path) && h.Dirs.RepositoryOf(dir) == here.Path) {
			projects = append([]Project{here}, projects...)
		}
	}
	for _, project := range projects {
		if row := h.viewOf(project).find(match); row != nil {
			row.finish()
			return row
		}
	}
	return nil
}

func (v *view) find(match checkpoint.Match) *Row {
	if match.Kind == checkpoint.OfSession {
		return v.session(match.ID)
	}
	for row := range v.rows(ignoreDamage) {
		isIt := func(step *checkpoint.Step) bool { return step.ID == match.ID || step.Replaces == match.ID }
		switch {
		case row.Step == nil:
		case row.Heading().ID == match.ID, row.IsStep() && isIt(row.Step), slices.ContainsFunc(row.inner(), isIt):
			return row
		}
	}
	return nil
}

// means tells whether a word that was typed in dir is meant as what isOther takes it for, or else as a path.
func (h *History) means(word, dir string, isOther func(word string) bool) (bool, error) {
	if bare, isMarked := strings.CutPrefix(word, idMark); isMarked && isOther(bare) {
		return true, nil
	}
	if !isOther(word) {
		return false, nil
	}
	if !h.knowsPath(h.Resolve(dir, word)) {
		return true, nil
	}
	const text = "%s is a path, and also names a point in the history; " +
		"write ./%[1]s for the path, or %s%[1]s for the other"
	return false, exit.BadInput(fmt.Errorf(text, word, idMark))
}

// knowsPath reports whether a real path is there, or is in any checkpoint or entry.
func (h *History) knowsPath(path string) bool {
	if files.Exists(path) {
		return true
	}
	for row := range h.rows(h.ProjectOfPath(path), ignoreDamage) {
		if slices.ContainsFunc(row.Entries, func(e *keep.Entry) bool { return e.Holds(path) }) {
			return true
		}
		if row.Step == nil {
			continue
		}
		if name, isInside := row.view.inside(path); isInside && row.before().Has(name) {
			return true
		}
	}
	return false
}

// RecentIDs returns about so many for the completions of a folder.
func (h *History) RecentIDs(dir string, most int) (ids []string) {
	for row := range h.rows(h.ProjectOf(dir), ignoreDamage) {
		if len(ids) >= most {
			break
		}
		if row.IsStep() && !row.Step.IsDamaged {
			ids = append(ids, row.Step.ID)
		}
		if row.IsStep() && row.Step.Session != "" && !slices.Contains(ids, row.Step.Session) {
			ids = append(ids, row.Step.Session)
		}
		for _, e := range row.Entries {
			ids = append(ids, e.ID)
		}
	}
	return slices.Compact(ids)
}

// Refusal returns the one that an entry's or a step's id names, or for "" the newest.
func (h *History) Refusal(word, dir string) (*keep.Entry, error) {
	if word == "" {
		return h.Entries.NewestRefusal()
	}
	target, err := h.Find(word, dir)
	if err != nil {
		return nil, err
	}
	entries := []*keep.Entry{target.Entry}
	if target.Entry == nil {
		entries = target.Row.Entries
	}
	if at := slices.IndexFunc(entries, func(e *keep.Entry) bool { return e.Outcome == keep.Refused }); at >= 0 {
		return entries[at], nil
	}
	return nil, exit.BadInput(fmt.Errorf("%s is no refusal; `agentsh log` lists the entries", names.Show(word)))
}
