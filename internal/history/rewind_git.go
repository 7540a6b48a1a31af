package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/gitstate"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// This file is what a rewind does about git's state: with --git it takes that back, and else says what has moved.

// addGit gives a rewind git's state too, or else says what has moved.
func (m *Moment) addGit(in *intent) error {
	change := m.gitSince()
	switch {
	case m.WithGit && (len(m.scope) > 0 || !m.since.IsZero()):
		const text = "--git takes the whole project back to a step, so it goes with no path and no time after the last"
		return exit.BadInput(errors.New(text))
	case m.WithGit && change == nil:
		const text = "nothing was changed, since git's state before step %s is not recorded; leave out --git"
		return fmt.Errorf(text, m.Step.ID)
	case change == nil:
		in.notes = append(in.notes, m.view.notesOnHead(m.Step)...)
		return nil
	case m.WithGit:
		in.notes = append(in.notes, m.withoutOthers(change)...)
		in.inGit = m.view.wishesAgainstGit(change, m.Step)
	default:
		in.notes = append(in.notes, m.notesOnGit(change)...)
	}
	if slices.ContainsFunc(change.moves, gitstate.Move.IsRemote) {
		in.notes = append(in.notes, m.view.notesOnPushes(m.spans(), (*checkpoint.Step).IsAgents)...)
	}
	return nil
}

// gitSince returns all that has become of git's state since the moment, or nil if that is not known.
func (m *Moment) gitSince() *gitChange {
	before, now := m.view.gitAt(m.Step), m.view.gitAt(nil)
	if before == nil || now == nil {
		return nil
	}
	return &gitChange{before: before, after: now, moves: gitstate.Moves(before.State, now.State)}
}

// authorsOfGit returns, by a ref's or a file's name, who has changed it since the moment. "" stands for a step.
func (m *Moment) authorsOfGit() map[string][]Author {
	authors := map[string][]Author{}
	for _, s := range m.spans() {
		before, after := m.view.gitAt(s.from), m.view.gitAt(s.to)
		if before == nil || after == nil || before == after {
			continue
		}
		_, author := s.authorOf(ofGit)
		changed := (&gitChange{before: before, after: after}).files()
		for _, move := range gitstate.Moves(before.State, after.State) {
			changed = append(changed, move.Key())
		}
		for _, name := range changed {
			authors[name] = append(authors[name], author)
		}
	}
	return authors
}

// withoutOthers takes out what only another has changed, but for HEAD, the branch that it named, and what is in
// progress. It returns notes on that, and on what goes back though it has changed between steps.
func (m *Moment) withoutOthers(change *gitChange) (notes []string) {
	authors := m.authorsOfGit()
	isOthers := func(name string) bool {
		mayBeAgents := func(a Author) bool { return a != Other }
		return !m.IsPlain && len(authors[name]) > 0 && !slices.ContainsFunc(authors[name], mayBeAgents)
	}
	isBetween := func(name string) bool {
		return slices.ContainsFunc(authors[name], func(a Author) bool { return a != "" })
	}
	var kept, taken []string
	change.moves = slices.DeleteFunc(change.moves, func(move gitstate.Move) bool {
		isOfHead := slices.Contains([]string{gitstate.Head, change.before.Branch}, move.Name)
		switch {
		case move.IsRemote():
		case isOthers(move.Key()) && !isOfHead:
			kept = append(kept, gitstate.Short(move.Name))
			return true
		case isBetween(move.Key()):
			taken = append(taken, gitstate.Short(move.Name)+" at "+gitstate.Short(cmp.Or(move.To, move.From)))
		}
		return false
	})
	for _, name := range change.files() {
		switch {
		case !checkpoint.IsSetting(name):
		case isOthers(name):
			kept = append(kept, ".git/"+name)
			change.spared = append(change.spared, name)
		case isBetween(name):
			taken = append(taken, ".git/"+name)
		}
	}
	if len(kept) > 0 {
		notes = append(notes, "What no agent changed in git stays: "+names.Show(strings.Join(kept, ", "))+".")
	}
	if len(taken) > 0 {
		const text = "These changed between steps too, so commits or settings of yours may go back with them: %s."
		notes = append(notes, fmt.Sprintf(text, names.Show(strings.Join(taken, ", "))))
	}
	return notes
}

func (m *Moment) notesOnGit(change *gitChange) (notes []string) {
	var moved []string
	for _, move := range change.moves {
		if !move.IsRemote() && move.Name != gitstate.Head {
			moved = append(moved, gitstate.Short(move.Name))
		}
	}
	if change.before.Commit != change.after.Commit || change.before.Branch != change.after.Branch {
		was := strings.TrimSpace(change.before.Commit + " " + cmp.Or(onBranch(change.before.Branch), "detached"))
		notes = append(notes, fmt.Sprintf("HEAD has moved since, and is left alone. It was at %s.", names.Show(was)))
	}
	if len(moved) > 0 {
		notes = append(notes, "No ref is moved, though "+names.Some("ref", slices.Compact(moved))+" changed since.")
	}
	if command := change.after.InProgress(); command != "" && change.before.InProgress() == "" {
		notes = append(notes, fmt.Sprintf("A %s is in progress; `git %[1]s --abort` ends it.", command))
	}
	if len(notes) == 0 && (change.hasStaged() || slices.ContainsFunc(change.files(), checkpoint.IsSetting)) {
		notes = append(notes, "What is staged, or git's config or hooks, have changed since and are left alone.")
	}
	if len(notes) > 0 && len(m.scope) == 0 {
		notes = append(notes, "`agentsh rewind "+m.Step.ID+" --git` puts git's state back too.")
	}
	return notes
}

func onBranch(name string) string {
	if name == "" {
		return ""
	}
	return "on " + gitstate.Short(name)
}
