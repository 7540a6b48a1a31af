package files

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"
)

func TestExtentsThatOverlapCountOnce(t *testing.T) {
	var tally Tally
	tally.join([]extent{{10, 20}, {40, 50}})
	tally.join([]extent{{15, 25}, {42, 44}, {0, 10}})
	if got := tally.length(); got != 35 {
		t.Errorf("the length is %d", got)
	}
}

// It needs TMPDIR on a file system with clones, such as XFS.
func TestAClonesSharedBlocksCountOnce(t *testing.T) {
	const size, changed = 4 << 20, 1 << 20
	first, second := filepath.Join(t.TempDir(), "first"), filepath.Join(t.TempDir(), "second")
	content := make([]byte, size)
	_, _ = rand.Read(content)
	if err := os.WriteFile(first, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if !ShareBlocks(first, second) || len(sharedExtents(second)) == 0 {
		t.Skip("this file system has no clones, or does not tell of them")
	}
	file, _ := os.OpenFile(second, os.O_WRONLY, 0)
	defer file.Close()
	if _, err := file.Write(content[:changed]); err != nil || file.Sync() != nil {
		t.Fatal("the clone cannot be changed:", err)
	}
	var tally Tally
	if taken, isShared := tally.Add(first); taken != size || !isShared {
		t.Errorf("the first takes %d; shared: %v", taken, isShared)
	}
	if taken, isShared := tally.Add(second); taken < changed || taken > 2*changed || !isShared {
		t.Errorf("the second takes %d; shared: %v", taken, isShared)
	}
}
