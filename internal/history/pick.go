package history

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/history/restore"
)

// Picker asks a person which parts of a restore they want.
type Picker interface {
	// Hunks returns the indexes of those that are wanted of a text, in order. It may split them first.
	Hunks(path string, hunks *patch.Hunks) []int
	// Whole asks about a path that has no hunks. letter is as in git status.
	Whole(path, letter string) bool
}

// picked returns the plan for what a person wants of another, or nil for nothing. Unless that is all,
// the step does not count as taken back.
func (h *History) picked(in *intent, plan *restore.Plan, picker Picker) *restore.Plan {
	var wishes []restore.Item
	isAll, isAny := true, false
	answers := map[string]bool{}
	for i, it := range plan.Items {
		wish := restore.Item{Path: it.Path, Wanted: it.Wanted, Top: it.Top, Companions: it.Companions}
		holdsNext := i+1 < len(plan.Items) && files.Within(plan.Items[i+1].Path, it.Path)
		switch {
		case it.Outcome != restore.Restored:
			wishes = append(wishes, restore.Item{Path: it.Path, Outcome: it.Outcome, Why: it.Why})
		case it.IsFolder() && holdsNext && it.Letter() == "A":
			// It comes with whatever is wanted in it.
		case it.IsFolder() && holdsNext && it.Letter() == "D":
			wishes = append(wishes, wish)
		default:
			// One answer holds for all the files of a database.
			isWanted, isAnswered := answers[files.DatabaseOf(it.Path)]
			isWhole := isWanted
			if !isAnswered {
				isWanted, isWhole = h.pick(&wish, it.Letter(), picker)
				answers[files.DatabaseOf(it.Path)] = isWhole
			}
			if isWanted {
				wishes = append(wishes, wish)
			}
			isAny = isAny || isWanted
			isAll = isAll && isWhole
		}
	}
	if !isAll {
		in.marks = nil
	}
	if !isAny && !isAll {
		return nil
	}
	return restore.NewPlan(wishes)
}

// pick narrows a wish to the hunks that are wanted.
func (h *History) pick(wish *restore.Item, letter string, picker Picker) (isWanted, isWhole bool) {
	hunks, mode := hunksOf(*wish)
	if hunks == nil {
		isWanted = picker.Whole(wish.Path, letter)
		return isWanted, isWanted
	}
	taken := picker.Hunks(wish.Path, hunks)
	if len(taken) == hunks.Count() {
		return true, true
	}
	text, err := hunks.Apply(taken)
	wish.Wanted.Content = h.Checkpoints.Stored(h.Checkpoints.Compose(text, mode))
	return err == nil && len(taken) > 0, false
}

// hunksOf returns nil unless both the present file and the wanted one are text, and differ.
func hunksOf(wish restore.Item) (*patch.Hunks, fs.FileMode) {
	info, err := os.Lstat(wish.Path)
	if err != nil || !info.Mode().IsRegular() || wish.Wanted.Kind != restore.File {
		return nil, 0
	}
	present, err := files.ReadUpTo(wish.Path, patch.LargestText)
	wanted, wantedErr := wish.Wanted.Content.Text(patch.LargestText)
	areTexts := errors.Join(err, wantedErr) == nil && patch.IsText(present) && patch.IsText(wanted)
	if !areTexts || bytes.Equal(present, wanted) {
		return nil, 0
	}
	return patch.HunksOf(present, wanted), info.Mode() & files.ModeBits
}
