package history

import (
	"fmt"
	"slices"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// mergeLaterEdits is for taking back a restore, some of whose files have changed since. One that cannot be
// merged is named, and goes back all the same: the way back that a restore has printed must work.
func (h *History) mergeLaterEdits(in *intent) {
	var replaced []string
	for _, match := range h.Checkpoints.Search(in.of.ID) {
		v := h.viewOf(h.follow(match.Step.Project))
		row := v.find(match)
		if row == nil || !row.isRestore() {
			continue
		}
		own := row.edits(nil)
		for i, wish := range in.wishes {
			name, isInside := v.inside(wish.Path)
			if !isInside || wish.Outcome != restore.Undecided || !v.isEditedSince(own[name]) {
				continue
			}
			if merged, err := v.unwind(v.now(), own[name]); err == nil {
				in.wishes[i] = v.wishFor(name, merged)
			} else {
				replaced = append(replaced, h.Show(wish.Path))
			}
		}
	}
	if len(replaced) > 0 {
		slices.Sort(replaced)
		const text = "What has changed since in %s cannot be merged, and is displaced."
		in.notes = append(in.notes, fmt.Sprintf(text, names.Some("file", slices.Compact(replaced))))
	}
}

// isEditedSince reports whether a file is now neither what one change has left nor what that has found.
func (v *view) isEditedSince(changes []checkpoint.Change) bool {
	if len(changes) != 1 || !changes[0].IsKnown() {
		return false
	}
	c := changes[0]
	now := v.now().At(c.Path)
	return now.HasContent() && !now.IsLike(c.After) && !now.IsLike(c.Before)
}
