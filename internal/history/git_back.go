package history

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentsh/agentsh/internal/cmdline"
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
func (v *view) wishesAgainstGit(change *gitChange, since *checkpoint.Step) (wishes []restore.Item) {
	now, root := v.gitAt(nil), v.project.Path
	if change == nil || change.before == nil || now == nil {
		return nil
	}
	reversal := gitstate.Reverse(root, now.State, change.moves)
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
		wishes = append(wishes, stuck(root, m))
	}
	return append(wishes, v.wishesForGitFiles(change, now, len(reversal.Stuck) > 0)...)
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
	return "back at " + gitstate.Short(m.From)
}

// stuck is a shortfall only if something would be lost by leaving the ref.
func stuck(root string, m gitstate.Move) restore.Item {
	why := "it has moved again since, or another worktree has it"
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
			wishes = append(wishes, restore.Item{Path: path, Wanted: restore.Version{Kind: restore.Folder, Mode: was.Mode}})
		default:
			wish := v.wishFor(name, was)
			wish.Path = path
			wishes = append(wishes, wish)
		}
	}
	return wishes
}

// notesOnPushes says how a remote can be put back.
func (r *Row) notesOnPushes() (notes []string) {
	events, _ := r.GitEvents()
	for _, e := range events {
		if e.Verb != "pushed" {
			continue
		}
		remote, branch, _ := strings.Cut(gitstate.Short(e.Name), "/")
		back := cmdline.Quote([]string{"git", "push", "--force-with-lease=" + branch + ":" + e.To, remote, e.From + ":refs/heads/" + branch})
		const text = "%s was pushed to, and agentsh never pushes. To put the remote back, run: %s"
		notes = append(notes, fmt.Sprintf(text, names.Show(gitstate.Short(e.Name)), names.Show(back)))
	}
	return notes
}

// gitSince returns all that has become of git's state since the moment, or nil if that is not known.
func (m *Moment) gitSince() *gitChange {
	before, now := m.view.gitAt(m.Step), m.view.gitAt(nil)
	if before == nil || now == nil {
		return nil
	}
	return &gitChange{before, now, gitstate.Moves(before.State, now.State)}
}

// withoutOthers takes out the refs that only another has moved, but for HEAD and the branches that it names.
func (m *Moment) withoutOthers(change *gitChange) (kept []string) {
	if m.IsPlain {
		return nil
	}
	var others, ours []gitstate.Move
	for _, s := range m.spans() {
		before, after := m.view.gitAt(s.from), m.view.gitAt(s.to)
		if before == nil || after == nil || before == after {
			continue
		}
		if _, author := s.authorOf(ofGit); author == Other {
			others = append(others, gitstate.Moves(before.State, after.State)...)
		} else {
			ours = append(ours, gitstate.Moves(before.State, after.State)...)
		}
	}
	change.moves = slices.DeleteFunc(change.moves, func(move gitstate.Move) bool {
		isSame := func(other gitstate.Move) bool { return other.Name == move.Name && (!move.IsStash() || other == move) }
		isOfHead := slices.Contains([]string{gitstate.Head, change.before.Branch}, move.Name)
		stays := !isOfHead && !move.IsRemote() && slices.ContainsFunc(others, isSame) && !slices.ContainsFunc(ours, isSame)
		if stays {
			kept = append(kept, gitstate.Short(move.Name))
		}
		return stays
	})
	return kept
}

// addGit gives a rewind git's state too, or else says what has moved.
func (m *Moment) addGit(in *intent) error {
	change := m.gitSince()
	switch {
	case m.WithGit && (len(m.scope) > 0 || !m.since.IsZero()):
		return exit.BadInput(errors.New("--git takes the whole project back to a step, so it goes with no path and no time after the last"))
	case m.WithGit && change == nil:
		return fmt.Errorf("nothing was changed, since git's state before step %s is not recorded; leave out --git", m.Step.ID)
	case change == nil:
		in.notes = append(in.notes, m.view.notesOnHead(m.Step)...)
		return nil
	case m.WithGit:
		if kept := m.withoutOthers(change); len(kept) > 0 {
			in.notes = append(in.notes, "What no agent moved stays: "+names.Some("ref", kept)+".")
		}
		in.inGit = m.view.wishesAgainstGit(change, m.Step)
	default:
		in.notes = append(in.notes, m.notesOnGit(change)...)
	}
	if slices.ContainsFunc(change.moves, gitstate.Move.IsRemote) {
		since := &Row{Step: m.Step, view: m.view, whole: change}
		in.notes = append(in.notes, since.notesOnPushes()...)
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
