//go:build windows

package windows

import (
	"os"
	"testing"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/restore"
)

func TestAFileThatIsBeingReadCanBeRenamed(t *testing.T) {
	u := newUser(t)
	check(os.WriteFile(u.path("a"), []byte("text"), 0o644))
	file := must(files.OpenQuietly(u.path("a")))
	defer file.Close()
	if err := os.Rename(u.path("a"), u.path("b")); err != nil {
		t.Error(err)
	}
}

func TestAFolderThatIsBeingListedCanBeRenamed(t *testing.T) {
	u := newUser(t)
	check(os.MkdirAll(u.path("a/inner"), 0o755))
	folder := must(files.OpenShared(u.path("a")))
	defer folder.Close()
	if names := must(folder.Readdirnames(0)); len(names) != 1 {
		t.Errorf("it lists %q", names)
	}
	if err := os.Rename(u.path("a"), u.path("b")); err != nil {
		t.Error(err)
	}
}

func TestAFileThatIsOpenForWritingIsNotDeleted(t *testing.T) {
	u := newUser(t)
	file := must(os.Create(u.path("log")))
	isInUse := func() bool {
		return len(restore.NewPlan([]restore.Item{{Path: file.Name()}}).With(restore.InUse)) > 0
	}
	if !isInUse() {
		t.Error("an open file is not in use")
	}
	check(file.Close())
	if isInUse() {
		t.Error("a closed file is in use")
	}
}
