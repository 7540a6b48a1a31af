package history

import (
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
		return gitstate.Short(m.From) + ", in its old place"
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
