package history

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/places"
)

// This file turns the versions of checkpoints and of entries into wishes for package restore.

// wishFor returns the wish that a path be as a checkpoint has it. e must be known.
func (v *view) wishFor(path string, e checkpoint.Entry) restore.Item {
	wish := restore.Item{Path: v.real(path), Top: v.project.Path}
	switch {
	case e.Kind == checkpoint.Folder:
		wish.Wanted = restore.Version{Kind: restore.Folder, Mode: e.Mode, AnyMode: path == "." && e.Mode == 0}
	case e.HasContent():
		wish.Wanted = restore.Version{Kind: restore.File, Content: v.Checkpoints.Stored(e)}
		wish.IsMerged = v.Checkpoints.IsComposed(e)
	}
	return wish
}

// wishesAgainst returns those that reverse a change from an earlier tree to the present.
// isNamed: a person has asked for this very path.
func (v *view) wishesAgainst(c checkpoint.Change, isNamed bool) []restore.Item {
	then, now, path := c.Before.Kind, c.After.Kind, v.real(c.Path)
	if c.IsOfOtherNames() {
		path = filepath.Join(path, "...")
	}
	settled := func(outcome restore.Outcome, why string) []restore.Item {
		if outcome == restore.LeftOut && isNamed {
			outcome = restore.NotRecorded
		}
		return []restore.Item{restore.Settled(path, outcome, why)}
	}
	switch {
	case c.IsKnown():
	case now == checkpoint.Mounted && then.IsKnown() && then != checkpoint.Absent:
		return settled(restore.NotRecorded, "it is "+now.Why()+" now")
	case now == checkpoint.Mounted:
		return settled(restore.LeftOut, "it is "+now.Why())
	case then == checkpoint.Mounted:
		return settled(restore.LeftOut, "it was "+then.Why())
	case c.IsOfGit() && !strings.Contains(c.Path, "/") && now == checkpoint.Absent:
		return settled(restore.LeftOut, "it is gone, and a checkpoint does not hold the repository's history")
	case c.IsOfGit() && now == checkpoint.Absent:
		return settled(restore.NotRecorded, "a checkpoint does not hold a repository's own folder")
	case c.IsOfGit() && then != checkpoint.Absent && !isNamed:
		return nil // the summary says so if HEAD has moved
	case c.IsOfGit():
		return settled(restore.LeftOut, "it is a repository's own folder")
	case then == checkpoint.Damaged:
		return settled(restore.Damaged, "it was "+then.Why())
	case then == checkpoint.Skipped, then == checkpoint.Placeholder && now != checkpoint.Absent:
		return settled(restore.LeftOut, "it was "+then.Why())
	case !then.IsKnown():
		return settled(restore.NotRecorded, "it was "+then.Why())
	case then == checkpoint.Absent && (now == checkpoint.Skipped || now == checkpoint.Placeholder):
		return settled(restore.LeftOut, "it is "+now.Why())
	case now == checkpoint.Placeholder, now.IsGap():
		return settled(restore.NotRecorded, "it is "+now.Why())
	case now == checkpoint.Unreadable && then == checkpoint.Absent && places.IsFolder(path):
		return settled(restore.NotRecorded, "it is "+now.Why())
	case then == checkpoint.Folder && places.IsFolder(path) && now == checkpoint.Skipped:
		return settled(restore.NotRecorded, "it is "+now.Why()+" now")
	case then == checkpoint.Folder && places.IsFolder(path):
		unseen := restore.Settled(filepath.Join(path, "..."), restore.Failed, "its folder is "+now.Why())
		return []restore.Item{v.wishFor(c.Path, c.Before), unseen}
	}
	return []restore.Item{v.wishFor(c.Path, c.Before)}
}

// wishesToReturn returns those that reverse the changes from a tree to the present, in a scope.
func (v *view) wishesToReturn(
	tree checkpoint.Tree, changes []checkpoint.Change, scope checkpoint.Scope,
) (wishes []restore.Item) {
	scope = v.withDatabases(scope, tree)
	for _, c := range changes {
		// Above the scope, a folder is only a way to it.
		if !scope.Has(c.Path) && c.IsKnown() {
			continue
		}
		wishes = append(wishes, v.wishesAgainst(c, scope.Reaches(c.Path))...)
		wishes = append(wishes, v.wishesInside(tree, c)...)
	}
	return append(v.waysTo(tree, changes, scope), v.withCompanions(wishes, tree, v.now())...)
}

// waysTo gives the missing folders above a scope their modes.
func (v *view) waysTo(
	tree checkpoint.Tree, changes []checkpoint.Change, scope checkpoint.Scope,
) (wishes []restore.Item) {
	for _, name := range scope {
		if len(changes) == 0 || !tree.Has(name) {
			continue
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if v.now().At(dir).Kind != checkpoint.Mounted && !places.IsFolder(v.real(dir)) {
				wishes = append(wishes, v.wishFor(dir, tree.At(dir)))
			}
		}
	}
	return wishes
}

// wishesInside returns those for all that a folder held, if a file that is left out has taken its place.
func (v *view) wishesInside(tree checkpoint.Tree, c checkpoint.Change) []restore.Item {
	if c.IsOfMount() {
		return nil
	}
	if c.Before.Kind != checkpoint.Folder || c.After.Kind.IsKnown() || places.IsFolder(v.real(c.Path)) {
		return nil
	}
	return v.wishesForAll(tree, checkpoint.Scope{c.Path})
}

// wishesForAll returns one for each name of a tree in a scope, whatever is there now.
func (v *view) wishesForAll(tree checkpoint.Tree, scope checkpoint.Scope) (wishes []restore.Item) {
	for _, c := range checkpoint.Diff(tree, v.Checkpoints.Nothing(), v.withDatabases(scope, tree)) {
		switch {
		case c.IsOfGit():
		case c.Before.Kind == checkpoint.File && lacksPartOf(c.Path, tree):
			why := "it was " + checkpoint.Incomplete.Why()
			wishes = append(wishes, restore.Settled(v.real(c.Path), restore.NotRecorded, why))
		default:
			wishes = append(wishes, v.wishesAgainst(c, scope.Reaches(c.Path))...)
		}
	}
	return wishes
}

func (v *view) leaveWorktrees(roots []string) (wishes []restore.Item) {
	for _, root := range roots {
		const why = "it is a worktree, with a history of its own"
		wishes = append(wishes, restore.Settled(v.real(root), restore.LeftOut, why))
	}
	return wishes
}

// leaveMounts names those in a scope, since nobody knows what has changed in them.
func (v *view) leaveMounts(scope checkpoint.Scope) (wishes []restore.Item) {
	for _, mount := range slices.Sorted(maps.Keys(files.ReadMounts().Inside(v.project.Path))) {
		name, _ := v.inside(mount)
		now := v.now().At(name)
		isMeant := scope.Has(name) || scope.Reaches(name)
		if isMeant && now.Kind == checkpoint.Mounted && now.Name == path.Base(name) {
			wishes = append(wishes, v.wishesAgainst(checkpoint.Change{Path: name, After: now}, scope.Reaches(name))...)
		}
	}
	return wishes
}

func wishFrom(e *keep.Entry, path string, wanted restore.Version) restore.Item {
	return restore.Item{Path: path, Wanted: wanted, Top: e.TopOf(path), KeptAt: e.Time}
}

func wishForCopy(c *keep.Copy) restore.Item {
	wish := wishFrom(c.Entry, c.Path, restore.Version{})
	switch {
	case c.Lost != nil:
		wish.Outcome, wish.Why = restore.Damaged, c.Lost
	case c.Info.IsDir():
		wish.Wanted = restore.Version{Kind: restore.Folder, Mode: c.Info.Mode() & files.ModeBits, Like: c.Info}
	default:
		wish.Wanted = restore.Version{Kind: restore.File, Content: c}
	}
	return wish
}

// wishesOfEntry returns those for all that an entry holds. For a restore's, they take that back.
func wishesOfEntry(e *keep.Entry) (wishes []restore.Item) {
	for _, c := range e.Copies() {
		wishes = append(wishes, wishForCopy(c))
	}
	if e.Restore == nil {
		return append(wishes, wishesAgainstNew(e)...)
	}
	for _, folder := range e.Restore.Folders {
		wanted := restore.Version{Kind: restore.Folder, Mode: folder.Mode}
		wishes = append(wishes, wishFrom(e, string(folder.Path), wanted))
	}
	for _, path := range e.Restore.Absent {
		wishes = append(wishes, wishFrom(e, string(path), restore.Version{Kind: restore.Nothing}))
	}
	return wishes
}
