package history

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/gitstate"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// This file takes back changes of git's state. Nothing in it pushes.

// wishesAgainstGit returns those that reverse a change, as far as the repository is still as that left it.
// since is the checkpoint before the change.
func (v *view) wishesAgainstGit(change *gitChange, since *checkpoint.Step) []restore.Item {
	now, root := v.gitAt(nil), v.project.Path
	if change == nil || change.before == nil || now == nil {
		return nil
	}
	moves, wishes := v.withoutNeededStashes(change.moves, since)
	reversal := gitstate.Reverse(root, change.before.State, now.State, moves)
	needed := change.before.Objects()
	for _, m := range slices.Concat(reversal.Back, reversal.Stuck) {
		if m.From != "" && !strings.HasPrefix(m.From, "refs/") {
			needed = append(needed, m.From)
		}
	}
	inGit := func(name string) string { return filepath.Join(places.GitDir(root), name) }
	if err := v.recover(append(needed, change.after.Objects()...), needed, since); err != nil {
		return []restore.Item{{Path: inGit(gitstate.Head), Outcome: restore.NotRecorded, Why: err}}
	}
	if err := reversal.Unstage(change.before.State, change.after.State); err != nil {
		wishes = append(wishes, restore.Item{Path: inGit("index"), Outcome: restore.NotRecorded, Why: err})
	}
	all := restore.Version{Kind: restore.InGit, Put: sync.OnceValue(reversal.Apply)}
	for _, m := range reversal.Back {
		wishes = append(wishes, restore.Item{Path: refPath(root, m), Wanted: all, How: howBack(m)})
	}
	if reversal.ChangesIndex() {
		wishes = append(wishes, restore.Item{Path: inGit("index"), Wanted: all, How: "what was staged"})
	}
	for _, m := range reversal.Stuck {
		wishes = append(wishes, stuck(root, m, change))
	}
	if slices.Contains(change.files(), gitstate.SparseRules) {
		_, wasSparse := change.before.Files[gitstate.SparseRules]
		fitMarks := func() error { return gitstate.FitMarksToFiles(root, wasSparse) }
		fit := restore.Version{Kind: restore.InGit, Put: fitMarks}
		wishes = append(wishes, restore.Item{Path: inGit("index"), Wanted: fit, How: "which files are checked out"})
	}
	return append(wishes, v.wishesForGitFiles(change, now, len(reversal.Stuck) > 0)...)
}

// withoutNeededStashes leaves a new stash that holds a file which no checkpoint can bring back.
func (v *view) withoutNeededStashes(all []gitstate.Move, since *checkpoint.Step) ([]gitstate.Move, []restore.Item) {
	var moves []gitstate.Move
	var left []restore.Item
	isUnrecorded := func(name string) bool { return !v.treeOf(since).At(name).Kind.IsKnown() }
	for _, m := range all {
		var paths []string
		if m.IsStash() && m.From == "" {
			paths = gitstate.StashedPaths(v.project.Path, m.To)
		}
		if at := slices.IndexFunc(paths, isUnrecorded); at >= 0 {
			why := fmt.Sprintf("stash %s stays, since only that has %s", gitstate.Short(m.To), names.Show(paths[at]))
			left = append(left, restore.Settled(v.real(paths[at]), restore.NotRecorded, why))
		} else {
			moves = append(moves, m)
		}
	}
	return moves, left
}

func refPath(root string, m gitstate.Move) string {
	if m.Name == gitstate.Head {
		return filepath.Join(places.GitDir(root), m.Name)
	}
	return filepath.Join(places.SharedHistory(root), m.Name)
}

func howBack(m gitstate.Move) string {
	if m.From == "" {
		return "deleted; it was at " + gitstate.Short(m.To)
	}
	if m.IsStash() {
		return gitstate.Short(m.From) + ", now the newest"
	}
	return "back at " + gitstate.Short(m.From)
}

// stuck is a shortfall only if something would be lost by leaving the ref.
func stuck(root string, m gitstate.Move, change *gitChange) restore.Item {
	why := "it or its branch has moved again since, or another worktree has it"
	// The files of one branch do not belong into another.
	tip := change.before.Refs[m.To]
	isSwitch := m.Name == gitstate.Head && tip != "" && tip != change.before.Commit
	if isSwitch {
		return restore.Settled(refPath(root, m), restore.InConflict, why+"; use `git switch`")
	}
	if m.From == "" || strings.HasPrefix(m.From, "refs/") || gitstate.IsReachable(root, m.From) {
		return restore.Settled(refPath(root, m), restore.LeftOut, why)
	}
	why += fmt.Sprintf("; `git branch rescued %s` gives its old commits a name", m.From)
	return restore.Settled(refPath(root, m), restore.NotRecorded, why)
}

// recover gives the repository back what it has lost since a checkpoint, if it lacks any object that is wanted.
// Those come back unnamed, so nothing shows of it. The error says that some that are needed are still missing.
func (v *view) recover(wanted, needed []string, since *checkpoint.Step) error {
	root := v.project.Path
	if gitstate.HasAll(root, wanted) {
		return nil
	}
	for step := range v.Checkpoints.Steps(v.project) {
		if step.ID == since.ID {
			break
		}
		_ = v.Checkpoints.Unpack(step, root)
	}
	for e := range v.entries(ignoreDamage) {
		if e.Time.Before(since.Time) {
			break
		}
		e.UnpackInto(root)
	}
	if !gitstate.HasAll(root, needed) {
		return errors.New("git has deleted the commits, and no copy of them is kept")
	}
	return nil
}

func (v *view) wishesForGitFiles(change *gitChange, now *checkpoint.GitState, isStuck bool) (wishes []restore.Item) {
	for _, name := range change.files() {
		path, was := checkpoint.GitFile(v.project.Path, name), change.before.Files[name]
		switch {
		case now.Files[name].IsLike(was), isStuck && !checkpoint.IsSetting(name):
		case !now.Files[name].IsLike(change.after.Files[name]):
			wishes = append(wishes, restore.Settled(path, restore.LeftOut, errChangedAgain.Error()))
		case was.Kind == checkpoint.Skipped:
			folder := restore.Version{Kind: restore.Folder, Mode: was.Mode}
			wishes = append(wishes, restore.Item{Path: path, Wanted: folder})
		default:
			wish := v.wishFor(name, was)
			wish.Path = path
			wishes = append(wishes, wish)
		}
	}
	return wishes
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
