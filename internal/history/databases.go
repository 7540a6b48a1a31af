package history

import (
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/restore"
)

// A wish for one file of a database is a wish for all. Package restore sees to it that they come back together.

// otherFilesOf returns those of a path's database, as a tree has them or the present does. Most paths have none.
func (v *view) otherFilesOf(name string, tree checkpoint.Tree) []string {
	set := slices.Concat(tree.DatabaseFiles(name), v.now().DatabaseFiles(name))
	if !slices.Contains(set, name) || !slices.Contains(set, files.DatabaseOf(name)) {
		return nil
	}
	slices.Sort(set)
	return slices.DeleteFunc(slices.Compact(set), func(other string) bool { return other == name })
}

// withDatabases adds to a scope the other files of each database that it names.
func (v *view) withDatabases(scope checkpoint.Scope, tree checkpoint.Tree) checkpoint.Scope {
	wider := slices.Clone(scope)
	for _, name := range scope {
		wider = append(wider, v.otherFilesOf(name, tree)...)
	}
	return wider
}

// withCompanions gives each wish those that take the rest of its database back to a tree. If another
// file of the set is no longer as it was in the tree after, that is a conflict.
func (v *view) withCompanions(wishes []restore.Item, before, after checkpoint.Tree) []restore.Item {
	for i, wish := range wishes {
		name, isInside := v.inside(wish.Path)
		// What came and went within a step belongs to no checkpoint's set.
		isPassing := wish.Wanted.Kind == restore.File && before.At(name).Kind == checkpoint.Absent
		if !isInside || isPassing || wish.Outcome != restore.Undecided {
			continue
		}
		for _, other := range v.otherFilesOf(name, before) {
			c := checkpoint.Change{Path: other, Before: before.At(other), After: v.now().At(other)}
			companions := v.wishesAgainst(c, false)
			switch {
			case c.IsSurelyNone():
				same := v.wishFor(other, c.Before)
				same.Outcome = restore.AlreadySo
				companions = []restore.Item{same}
			case !c.After.IsLike(after.At(other)) && !files.IsSharedMemory(other):
				conflict := v.wishFor(other, c.Before)
				conflict.Outcome, conflict.Why = restore.InConflict, errChangedAgain
				companions = []restore.Item{conflict}
			}
			wishes[i].Companions = append(wishes[i].Companions, companions...)
		}
	}
	return wishes
}

// lacksPartOf reports whether a tree has left out another file of a path's database.
func lacksPartOf(name string, tree checkpoint.Tree) bool {
	set := tree.DatabaseFiles(name)
	isLacking := func(other string) bool { return !tree.At(other).Kind.IsKnown() && !files.IsSharedMemory(other) }
	return slices.Contains(set, files.DatabaseOf(name)) && slices.ContainsFunc(set, isLacking)
}

// withAllOfDatabases is for an export, which needs the unchanged files of a database too.
func withAllOfDatabases(wishes []restore.Item) (all []restore.Item) {
	var others []restore.Item
	for _, wish := range wishes {
		for _, other := range wish.Companions {
			if other.Wanted.Kind == restore.File {
				other.Outcome = restore.Undecided
				others = append(others, other)
			}
		}
		wish.Companions = nil
		all = append(all, wish)
	}
	return append(all, others...)
}
