package history

import (
	"fmt"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Rewind takes back what has changed since a moment, but for another's work unless the moment IsPlain.
// With a Result, an error names each path that is not.
func (h *History) Rewind(m *Moment, r Request) (*Result, error) {
	defer h.hold()()
	in := m.intent()
	if r.To != "" {
		in.wishes = m.view.wishesForAll(m.tree(), m.scope)
	} else {
		m.view.present = nil
		sel := m.selection()
		in.wishes = m.wishes(sel)
		in.notes = m.notesOnOthers(sel)
		m.view.gitStates = nil
		if err := m.addGit(in); err != nil {
			return nil, err
		}
		// With many staged files these are large, and the checkpoints to come need the memory.
		m.view.gitStates = nil
		in.moves = m.view.movesAmong(sel.changes, m.Step.Time)
		in.keepsOthers = len(sel.others) > 0
		for name := range sel.unknown {
			in.unknown.add(m.view.real(name))
		}
	}
	return h.fulfil(in, keep.ByRewind, r)
}

func (m *Moment) intent() *intent {
	row := Row{Step: m.Step, view: m.view}
	anew := func() []restore.Item {
		m.view.present = nil
		return m.wishes(m.selection())
	}
	return &intent{
		anew: anew, unknown: pathSet{}, source: FromMoment, of: row.Heading(),
		project: m.view.project, base: m.Project(),
	}
}

func (m *Moment) wishes(sel selection) (wishes []restore.Item) {
	for name, err := range sel.conflicts {
		const advice = "%v, and not by an agent; `agentsh rewind --all` takes that back too, " +
			"and --to DIR writes the old version beside it"
		wishes = append(wishes, restore.Settled(m.view.real(name), restore.InConflict, fmt.Sprintf(advice, err)))
	}
	return slices.Concat(
		wishes,
		m.keptInstead(sel.changes),
		m.view.wishesToReturn(m.tree(), sel.changes, m.scope),
		m.view.leaveWorktrees(sel.worktrees),
		m.view.leaveMounts(m.scope),
	)
}

func (m *Moment) notesOnOthers(sel selection) []string {
	if len(sel.others) == 0 {
		return nil
	}
	const text = "What no agent changed stays, in %s; --all takes that back too."
	return []string{fmt.Sprintf(text, names.Some("path", m.view.filesAmong(sel.others)))}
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

// notesOnHead is for a step whose checkpoint lacks git's state. It says so if HEAD has moved.
func (v *view) notesOnHead(step *checkpoint.Step) []string {
	if step.Head == "" || v.isFromAbove(step) || v.Checkpoints.Head(v.project) == step.Head {
		return nil
	}
	if !files.Exists(v.real(".git")) {
		return []string{fmt.Sprintf("The repository is gone. Its HEAD was at %s.", step.Head)}
	}
	return []string{fmt.Sprintf("HEAD has moved since, and is left alone. It was at %s.", step.Head)}
}
