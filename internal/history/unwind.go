package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/patch"
)

// edits has some changes of each path, newest first. Others' changes may lie between them.
type edits map[string][]checkpoint.Change

func keyOf(c checkpoint.Change) string {
	if c.IsOfOtherNames() {
		return c.Path + "/"
	}
	return c.Path
}

// add takes a change that is older than those so far, and joins it to the next if nothing lies between them.
func (e edits) add(c checkpoint.Change) {
	list := e[keyOf(c)]
	if last := len(list) - 1; last >= 0 && c.After.IsLike(list[last].Before) {
		list[last].Before = c.Before
		return
	}
	e[keyOf(c)] = append(list, c)
}

// joined returns one change for each path, from before the first to after the last, each folder before what it holds.
func (e edits) joined() (changes []checkpoint.Change) {
	for _, list := range e {
		c := checkpoint.Change{Path: list[0].Path, Before: list[len(list)-1].Before, After: list[0].After}
		areFolders := c.Before.Kind == checkpoint.Folder && c.After.Kind == checkpoint.Folder
		isSameFolder := areFolders && c.Before.Mode == c.After.Mode
		if isNone := c.IsSurelyNone() || isSameFolder; len(list) > 1 || !isNone {
			changes = append(changes, c)
		}
	}
	sortChanges(changes)
	return changes
}

func sortChanges(changes []checkpoint.Change) {
	key := func(c checkpoint.Change) string { return strings.ReplaceAll(keyOf(c), "/", "\x00") }
	slices.SortFunc(changes, func(a, b checkpoint.Change) int { return strings.Compare(key(a), key(b)) })
}

var errChangedAgain = errors.New("it has changed again since")

// unwind returns what a path of a tree would be without some of its changes, which are newest first.
// Where the file has changed otherwise too, that is a merge. The error says why there is none.
func (v *view) unwind(tree checkpoint.Tree, changes []checkpoint.Change) (checkpoint.Entry, error) {
	return v.unwindFrom(tree, tree.At(changes[0].Path), changes)
}

func (v *view) unwindFrom(
	tree checkpoint.Tree, state checkpoint.Entry, changes []checkpoint.Change,
) (checkpoint.Entry, error) {
	for _, c := range changes {
		switch {
		case state.IsLike(c.After), state.IsLike(c.Before):
			state = c.Before
		default:
			merged, err := v.merge(tree, c, state)
			if err != nil {
				return state, err
			}
			state = merged
		}
	}
	return state, nil
}

// merge reverses a change in a later version of its file, which is the tree's or one that has been merged before.
func (v *view) merge(tree checkpoint.Tree, c checkpoint.Change, later checkpoint.Entry) (checkpoint.Entry, error) {
	if c.Before.Kind != checkpoint.File || c.After.Kind != checkpoint.File || later.Kind != checkpoint.File {
		return later, errChangedAgain
	}
	mode := later.Mode
	if c.After.Mode != c.Before.Mode {
		mode = c.Before.Mode
	}
	if c.Before.Object == c.After.Object || later.Object == c.After.Object {
		// One of the two has only changed the mode.
		if later.Object == c.After.Object {
			later = c.Before
		}
		later.Mode = mode
		return later, v.Checkpoints.Capture(tree, c.Path, later)
	}
	var texts [3][]byte
	for i, e := range []checkpoint.Entry{c.After, later, c.Before} {
		if !patch.MayBeText(e) {
			return later, errChangedAgain
		}
		text, err := tree.Content(c.Path, e)
		if err != nil || !patch.IsText(text) {
			return later, errChangedAgain
		}
		texts[i] = text
	}
	merged, err := patch.Merge(texts[0], texts[1], texts[2])
	if err != nil {
		return later, fmt.Errorf("%w, in %w", errChangedAgain, err)
	}
	return v.Checkpoints.Compose(merged, mode), nil
}
