//go:build unix

package checkpoint

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// needPieces skips a test where large files are cloned, and so not cut.
func needPieces(t *testing.T) {
	if h := scratch.New(t, ""); files.ShareBlocks(h.Write("file", "content"), h.Path("clone")) {
		t.Skip("this file system clones")
	}
}

func TestASmallChangeOfALargeFileCostsLittle(t *testing.T) {
	needPieces(t)
	for _, change := range []string{
		"echo more >>large", "echo x | dd of=large bs=1 seek=1500000 conv=notrunc 2>/dev/null", "{ echo first; cat large; } >new; mv new large",
	} {
		f := newFixture(t, random(4e6, "large"))
		before := f.Read("p/large")
		first := f.step(0, change)
		used := f.Used()
		second := f.step(0, "")
		if added := f.Used() - used; added > 3*largestPiece {
			t.Errorf("%s has added %d bytes", change, added)
		}
		scratch.Equal(t, "whether both versions are whole", f.text(first, "large") == before && f.text(second, "large") == f.Read("p/large"), true)
	}
}

func TestOrdinaryToolsJoinThePieces(t *testing.T) {
	needPieces(t)
	f := newFixture(t, "seq 500000 >large")
	list := f.TreeOf(f.step(0, "")).At("large").Object
	f.Sh(fmt.Sprintf("cd %s/pieces; cut -c1-64 ../lists/%s | xargs cat | gunzip | cmp - ~/p/large", f.shelves()[0], list))
	scratch.Equal(t, "whether it is compressed", f.Used() < int64(len(f.Read("p/large")))/2, true)
}

func TestACopyForWhichThereWasNoTimeIsCutLater(t *testing.T) {
	f := newFixture(t, "seq 500000 >large")
	sh, _ := f.writable(f.project)
	w := &objectWriter{shelf: sh, deadline: time.Now()}
	w.room.Store(1e9)
	h, _, err := w.putLarge(f.Path("p/large"), int64(len(f.Read("p/large"))))
	scratch.Equal(t, "the error", err, nil)
	scratch.Equal(t, "whether it is whole", files.Exists(sh.object(h)), true)
	step := f.step(0, "")
	scratch.Equal(t, "the error of pruning", f.Prune(func() int64 { return f.MaxSize }), nil)
	_, isClone := new(files.Tally).Add(sh.object(h))
	scratch.Equal(t, "whether it is still whole", files.Exists(sh.object(h)), isClone)
	scratch.Equal(t, "whether it can be read", f.text(step, "large") == f.Read("p/large"), true)
}

func TestHolesComeBackAsHoles(t *testing.T) {
	f := newFixture(t, "echo head >disk; echo tail | dd of=disk bs=1 seek=6000000 2>/dev/null")
	entry := f.TreeOf(f.step(0, "")).At("disk")
	scratch.Equal(t, "the error", f.Stored(entry).Build(f.Path("copy"), f.Path("copy")), nil)
	f.Sh("cmp copy p/disk")
	info, _ := os.Stat(f.Path("copy"))
	scratch.Equal(t, "whether it is small", files.Blocks(info) < small, true)
}

func TestADamagedPieceIsFoundAndStoredAnew(t *testing.T) {
	needPieces(t)
	f := newFixture(t, "seq 500000 >large")
	settle()
	first := f.step(0, "")
	f.Sh("echo junk >$(ls " + f.shelves()[0].path("pieces") + "/* | head -1)")
	scratch.Equal(t, "the error", f.check(first, "large"), ErrDamaged)
	f.step(0, "")
	scratch.Equal(t, "the error after another step", f.check(first, "large"), nil)
}

func TestALargeFileThatWasJustWrittenNeedsNoSecondReading(t *testing.T) {
	f := newFixture(t, "seq 500000 >large")
	sh, _ := f.writable(f.project)
	now, _ := statusOf(f.Path("p/large"))
	// A scan gives no stamp to a file that is so new.
	n := &node{Entry: Entry{Name: "large", Kind: File, Size: now.size}, changed: now.changed}
	r := f.recorder(sh, f.project)
	r.room.Store(1e9)
	r.storeContent([]pending{{node: n}}, time.Time{})
	scratch.Equal(t, "the stamp", n.stamp, now.stamp)
}

func TestASmallChangeIsCutInTimeThoughTheWholeFileWouldNotBe(t *testing.T) {
	needPieces(t)
	f := newFixture(t, "seq 500000 >large")
	f.step(0, "echo more >>large")
	sh, path := f.shelves()[0], f.Path("p/large")
	w := &objectWriter{shelf: sh}
	w.room.Store(1e9)
	_, _, err := w.putPieces(path, int64(len(f.Read("p/large"))), sh.cutsOf(sh.versionsOf(path)), largestPiece+10)
	scratch.Equal(t, "the error", err, nil)
}
