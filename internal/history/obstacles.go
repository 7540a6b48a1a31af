package history

import (
	"errors"
	"path"
	"slices"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// This file finds another's work that a restore would displace without a wish for it:
// a file in a folder that is to become a file again, or a file or link where a folder is needed.

var errInTheWay = errors.New("something that was made since stands in its way")

// isObstructed reports whether the change cannot be reversed without displacing what the row has not made.
func (r reversal) isObstructed(c checkpoint.Change) bool {
	if r.isExport || c.Before.Kind == checkpoint.Absent || !c.Before.Kind.IsKnown() {
		return false
	}
	now := r.view.now()
	for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
		if len(r.own[dir]) == 0 && now.At(dir).HasContent() {
			return true
		}
	}
	if !c.Before.HasContent() || now.At(c.Path).Kind != checkpoint.Folder {
		return false
	}
	isAnothers := func(held checkpoint.Change) bool {
		return held.After.HasContent() && len(r.own[held.Path]) == 0
	}
	return slices.ContainsFunc(checkpoint.Diff(r.view.Checkpoints.Nothing(), now, checkpoint.Scope{c.Path}), isAnothers)
}

// noteObstacles gives a conflict to each change whose reversal would displace a path that is another's.
func (sel *selection) noteObstacles(now checkpoint.Tree) {
	wanted := map[string]checkpoint.Entry{}
	for _, c := range sel.changes {
		wanted[c.Path] = c.Before
	}
	othersFiles := map[string]bool{}
	for name := range sel.others {
		final, isChanged := wanted[name]
		if !isChanged {
			final = now.At(name)
		}
		if final.Kind == checkpoint.Absent {
			continue
		}
		othersFiles[name] = final.HasContent()
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if wanted[dir].HasContent() {
				sel.conflicts[dir] = errInTheWay
			}
		}
	}
	for name, e := range wanted {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if othersFiles[dir] && e.Kind != checkpoint.Absent {
				sel.conflicts[name] = errInTheWay
			}
		}
	}
}
