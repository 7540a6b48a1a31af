package history

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
)

// intent is what a verb wishes for, and what follows once that is so.
type intent struct {
	wishes []restore.Item
	// anew, if not nil, returns the wishes after another look at the present files.
	anew func() []restore.Item
	// inGit are the wishes for git's state. They have no version that could be exported.
	inGit []restore.Item
	// git has the entries whose refs and staged files are wanted too.
	git    []*keep.Entry
	source Source
	of     Heading
	// project is the zero Project for an entry alone. base is the folder that Request.To stands for.
	project Project
	base    string
	// marks are the ids that count as taken back afterwards, and unmarks those that no longer do.
	marks, unmarks []string
	// moves are those that are wanted. moved have been carried out, for which the folders were made.
	moves, moved []move
	made         []string
	// reopened has the earlier modes of the folders that had to be made readable first.
	reopened map[string]fs.FileMode
	notes    []string
	unknown  pathSet
	// leftElsewhere names the other projects that a session has changed, or is nil.
	leftElsewhere error
	// isOfPath: it is for an earlier version of a path.
	isOfPath    bool
	keepsOthers bool
}

// plan returns what comes of the wishes, and the part of git's state that they displace.
func (in *intent) plan(to string) (*restore.Plan, []effect.Repository) {
	if to != "" {
		return in.planExport(to), nil
	}
	wishes := slices.Concat(in.wishes, in.inGit)
	var displaced []effect.Repository
	for _, e := range in.git {
		for i := range e.Git {
			part := e.GitPart(i)
			wishes = append(wishes, slices.DeleteFunc(wishesOfGit(part), in.hasInGit)...)
			if len(part.Displaces.Refs)+len(part.Displaces.Staged) > 0 {
				displaced = append(displaced, part.Displaces)
			}
		}
	}
	plan := restore.NewPlan(wishes)
	for _, it := range plan.Items {
		if _, isReopened := in.reopened[it.Path]; isReopened && it.Outcome == restore.AlreadySo {
			it.Outcome = restore.Restored
		}
	}
	return plan, displaced
}

// hasInGit reports whether a checkpoint already brings back a ref that an entry has kept.
func (in *intent) hasInGit(wish restore.Item) bool {
	bringsItBack := func(other restore.Item) bool {
		return other.Path == wish.Path && other.Outcome == restore.Undecided
	}
	return slices.ContainsFunc(in.inGit, bringsItBack)
}

func (in *intent) planExport(to string) *restore.Plan {
	moved := func(path string) string { return filepath.Join(to, strings.TrimPrefix(path, in.base)) }
	var wishes []restore.Item
	for _, wish := range withAllOfDatabases(in.wishes) {
		switch {
		case wish.Outcome != restore.Undecided:
			wishes = append(wishes, wish)
		case wish.Wanted.Kind != restore.Nothing:
			wish.Path = moved(wish.Path)
			wishes = append(wishes, wish)
		}
	}
	for _, e := range in.git {
		for i := range e.Git {
			wishes = append(wishes, wishesOfGit(e.GitExport(i, to, moved))...)
		}
	}
	return restore.NewExport(wishes)
}

func wishesOfGit(part *keep.GitPart) (wishes []restore.Item) {
	all := restore.Version{Kind: restore.InGit, Put: sync.OnceValue(part.Put)}
	for _, path := range part.Paths {
		wishes = append(wishes, restore.Item{Path: path, Wanted: all})
	}
	return wishes
}

// commonFolder returns the deepest one that holds all the paths of the intent.
func (in *intent) commonFolder() (folder string) {
	var paths []string
	for _, wish := range in.wishes {
		paths = append(paths, wish.Path)
	}
	for _, e := range in.git {
		paths = append(paths, e.AllPaths()...)
	}
	for _, path := range paths {
		folder = cmp.Or(folder, filepath.Dir(path))
		for !files.Within(filepath.Dir(path), folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

// hasAnythingToDo is true also of what is wanted and cannot be done.
func (in *intent) hasAnythingToDo() bool {
	switch {
	case len(in.moves) > 0:
		return true
	case len(in.wishes)+len(in.git)+len(in.inGit) == 0:
		return false
	}
	plan, _ := in.plan("")
	isToDo := func(it *restore.Item) bool { return it.Outcome == restore.Restored || it.Outcome.IsShortfall() }
	return slices.ContainsFunc(plan.Items, isToDo)
}
