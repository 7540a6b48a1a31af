package proc

import (
	"os"
	"testing"
)

func TestUnreadableEntries(t *testing.T) {
	table := procfs{root: t.TempDir() + "/"}
	// Opening a link to itself fails for root too.
	for _, err := range []error{
		os.Mkdir(table.dir(1), 0o755), os.Symlink("stat", table.dir(1)+"stat"),
		os.Mkdir(table.dir(2), 0o755), os.WriteFile(table.dir(2)+"stat", []byte("2 (a) S 1 1 1 0 0"), 0o644),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for pid := 1; pid <= 3; pid++ {
		_, processErr := table.Process(pid)
		if held, err := table.Reads(pid, Stream{Kind: Pipe}); processErr == nil || held || err == nil {
			t.Errorf("pid %d: errors %v, %v", pid, processErr, err)
		}
	}
}
