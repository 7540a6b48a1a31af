//go:build unix

package checkpoint

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestOtherToolsHistoriesAreLeftOut(t *testing.T) {
	f := newFixture(t, "mkdir -p .jj sub/.svn; echo x | tee .jj/op sub/.svn/wc.db .fslckout .hg")
	got := f.text(f.record(), ".jj/op", "sub/.svn/wc.db", ".fslckout", ".hg")
	scratch.Equal(t, "what is recorded", got, "skipped\nskipped\nskipped\nx\n")
}

func TestAHistoryThatAnOldCheckpointHoldsIsNoChange(t *testing.T) {
	f := newFixture(t, "mkdir .hg; echo x >.hg/store")
	step := f.record()
	r := f.recorder(step.shelf, f.project)
	inside := r.putListing(Entry{Name: ".hg", Kind: Folder}, []Entry{{Name: "store", Kind: File}})
	old := Tree{root: r.putListing(Entry{Kind: Folder}, []Entry{inside}), store: f.Store, shelf: step.shelf}
	scratch.Equal(t, "the changes", len(Diff(old, f.TreeOf(step), nil)), 0)
	gone := Diff(old, f.Nothing(), nil)
	scratch.Equal(t, "whether only the folder is gone", len(gone) == 1 && gone[0].IsOfGit(), true)
}
