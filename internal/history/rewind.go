package history

import (
	"fmt"
	"slices"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
)

// Rewind makes the files as they were at a moment. With a Result, an error names each path that is not.
func (h *History) Rewind(m *Moment, r Request) (*Result, error) {
	defer h.hold()()
	in := m.intent()
	if r.To != "" {
		in.wishes = m.view.wishesForAll(m.tree(), m.scope)
	} else {
		in.wishes = in.anew()
		in.notes = m.view.notesOnHead(m.Step)
	}
	return h.fulfil(in, keep.ByRewind, r)
}

func (m *Moment) intent() *intent {
	row := Row{Step: m.Step, view: m.view}
	anew := func() []restore.Item {
		m.view.present = nil
		return m.wishes(m.changes())
	}
	return &intent{anew: anew, source: FromMoment, of: row.Heading(), project: m.view.project, base: m.Project()}
}

func (m *Moment) wishes(changes []checkpoint.Change, worktrees []string) []restore.Item {
	wishes := slices.Concat(m.keptInstead(changes), m.view.wishesToReturn(m.tree(), changes, m.scope))
	return slices.Concat(wishes, m.view.leaveWorktrees(worktrees), m.view.leaveMounts(m.scope))
}

// keptInstead returns wishes for what the checkpoint has left out and is gone, as far as a shim has kept that.
func (m *Moment) keptInstead(changes []checkpoint.Change) (wishes []restore.Item) {
	lacking := pathSet{}
	for _, c := range changes {
		isWanted := c.IsOfGit() || c.Before.Kind == checkpoint.TooLarge || c.Before.Kind == checkpoint.Incomplete
		if isWanted && c.After.Kind == checkpoint.Absent && m.scope.Has(c.Path) {
			lacking.add(m.view.real(c.Path))
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	var since []*keep.Entry
	for e := range m.view.entries(ignoreDamage) {
		if e.Time.Before(m.Step.Time) {
			break
		}
		since = append(since, e)
	}
	for _, e := range slices.Backward(since) {
		copies := slices.DeleteFunc(e.Copies(), func(c *keep.Copy) bool {
			isLaterVersion := lacking[c.Path] && c.IsFile() && c.Info.ModTime().After(m.Step.Time)
			return e.Outcome != keep.Kept || !lacking.has(c.Path) || isLaterVersion
		})
		for _, c := range copies {
			wishes = append(wishes, wishForCopy(c))
		}
		// Two deletions of one folder must not be mixed.
		for _, c := range copies {
			delete(lacking, c.Path)
		}
	}
	return wishes
}

// notesOnHead says so if the files of a step belong to another commit than the one that is checked out.
func (v *view) notesOnHead(step *checkpoint.Step) []string {
	if step.Head == "" || v.isFromAbove(step) || v.Checkpoints.Head(v.project) == step.Head {
		return nil
	}
	return []string{fmt.Sprintf("HEAD has moved since, and is left alone. It was at %s.", step.Head)}
}
