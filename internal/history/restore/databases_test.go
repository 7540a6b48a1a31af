//go:build unix

package restore

import (
	"errors"
	"os"
	"testing"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// unbuildable passes its check, and then finds the disk full.
type unbuildable struct{ stored }

func (unbuildable) Build(string, string) error { return errors.New("the disk is full") }

func TestADatabaseStaysIfOneOfItsFilesCannotBeWritten(t *testing.T) {
	h := scratch.New(t, "mkdir p; cd p; echo new | tee db db-wal db-shm")
	plan := NewPlan(wishes{"p/db": oldFile, "p/db-shm": nothing, "p/db-wal": {Kind: File, Content: unbuildable{}}}.in(h))
	plan.Apply(nil)
	scratch.Equal(t, "the failures", len(plan.With(Failed)), 3)
	scratch.Equal(t, "the files", h.Sh("cd p; cat $(ls -A) | xargs"), h.Sh("echo new new new"))
}

func open(t *testing.T, path string, flag int) *os.File {
	file, err := os.OpenFile(path, flag, 0)
	scratch.Equal(t, "the error", err, nil)
	t.Cleanup(func() { file.Close() })
	return file
}

func TestWhatIsOpenForWritingStays(t *testing.T) {
	h := scratch.New(t, "mkdir new folder; echo new | tee db db-journal new/log folder/log read")
	for _, name := range []string{"db", "new/log", "folder/log"} {
		open(t, h.Path(name), os.O_RDWR)
	}
	open(t, h.Path("read"), os.O_RDONLY)
	all := wishes{"db-journal": nothing, "new": nothing, "new/log": nothing, "folder": oldFile, "read": oldFile}
	plan := NewPlan(all.in(h))
	want := map[string]Outcome{"db-journal": InUse, "new": LeftOut, "new/log": InUse, "folder": InUse, "read": Restored}
	for name, outcome := range want {
		scratch.Equal(t, name, outcomeOf(t, plan, h.Path(name)), outcome)
	}
}

func TestTheCallersOwnOutputIsNoShortfall(t *testing.T) {
	h := scratch.New(t, ":>out")
	stderr := os.Stderr
	os.Stderr = open(t, h.Path("out"), os.O_WRONLY)
	plan := NewPlan(wishes{"out": nothing}.in(h))
	os.Stderr = stderr
	scratch.Equal(t, "the outcome", outcomeOf(t, plan, h.Path("out")), LeftOut)
}

func TestLsofIsRead(t *testing.T) {
	open := parseLsof("p7\ncnode\nfcwd\na \nD0x10\ni2\nf3\nar\nD0x10\ni3\nf4\nau\nD0x10\ni4\n")
	scratch.Equal(t, "the files", len(open), 1)
	scratch.Equal(t, "the writer", open[files.ID{Device: 16, Number: 4}], "node (pid 7)")
}
