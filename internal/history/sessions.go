package history

import (
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/history/patch"
)

// Session is the steps of one conversation with one agent, as far as they have been read.
type Session struct {
	ID, Agent  string
	Start, End time.Time
	Steps      int
	// Paths are those that its steps have changed, and Dirs their projects.
	Paths, Dirs map[string]bool
}

// sessions sums up steps, which come newest first.
type sessions []*Session

func (list *sessions) add(row *Row, paths []string) {
	step := row.Step
	if step.Session == "" {
		return
	}
	at := slices.IndexFunc(*list, func(s *Session) bool { return s.ID == step.Session })
	if at < 0 {
		at = len(*list)
		*list = append(*list, &Session{
			ID: step.Session, Agent: step.Agent, End: row.end(), Paths: map[string]bool{}, Dirs: map[string]bool{},
		})
	}
	s := (*list)[at]
	s.Start = step.Time
	s.Steps++
	s.Dirs[row.view.project.Path] = true
	for _, path := range paths {
		s.Paths[path] = true
	}
}

// end returns when a step has ended, or else when it began.
func (r *Row) end() time.Time {
	if len(r.spans) > 0 && r.spans[0].to != nil && r.spans[0].to.IsEnd {
		return r.spans[0].to.Time
	}
	return r.Step.Time
}

// session returns one row for all its steps in the project, or nil.
func (v *view) session(id string) *Row {
	whole := &Row{view: v, IsSession: true}
	isKnown := map[*span]bool{}
	for row := range v.rows(ignoreDamage) {
		if !row.IsStep() || row.Step.Session != id {
			continue
		}
		whole.Step = row.Step
		whole.Parts = append(whole.Parts, row)
		whole.Entries = append(whole.Entries, row.Entries...)
		for _, s := range row.spans {
			if !isKnown[s] {
				isKnown[s] = true
				whole.spans = append(whole.spans, s)
			}
		}
	}
	if whole.Step == nil {
		return nil
	}
	// A long step has spans that are newer than those of a later one.
	slices.SortStableFunc(whole.spans, func(a, b *span) int { return a.index - b.index })
	return whole
}

// Session sums up a row that is one.
func (r *Row) Session() *Session {
	var list sessions
	for _, part := range r.Parts {
		changes, _ := part.changes(nil)
		line := Line{Heading: part.Heading()}
		line.setChanges(part, changes, patch.Ignored(part.patchOf(changes, nil))[0])
		list.add(part, line.paths())
	}
	return list[0]
}
