//go:build unix

package history

import (
	"os"
	"testing"

	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestNamingOneFileOfADatabaseBringsBackAll(t *testing.T) {
	f := newFixture(t, "echo 1 | tee db db-wal other")
	f.step("echo 2 | tee db db-wal db-journal other")
	f.must(f.undo("db"))
	f.has("ls; cat db db-wal other", "db db-wal other 1 1 2")
}

func TestAStepIsNotTakenBackBesideALaterLog(t *testing.T) {
	f := newFixture(t, "echo 1 >db")
	id := f.step("echo 2 >db")
	f.step("echo 3 >db-wal")
	scratch.Fails(t, errorOf(f.undo(id)), "db-wal", "changed again")
	f.has("cat db db-wal", "2 3")
}

func TestADatabaseStaysIfOneOfItsFilesWasLeftOut(t *testing.T) {
	f := newFixture(t, "echo 1 | tee db db-wal other")
	f.limits.Skip = []string{"db"}
	f.step("echo 22 | tee db db-wal other")
	scratch.Fails(t, errorOf(f.rewind("start")), "db-wal", "database")
	f.has("cat db db-wal other", "22 22 1")
}

func TestADatabaseStaysIfOneOfItsFilesIsDamaged(t *testing.T) {
	f := newFixture(t, "echo 1 | tee db other; echo LOG >db-wal")
	f.step("echo 2 | tee db db-wal other")
	f.sh("rm $(grep -rlx LOG ~/.local/state)")
	scratch.Fails(t, errorOf(f.rewind("start")), "belongs with db-wal")
	f.has("cat db db-wal other", "2 2 1")
}

func TestAKeptLogComesBackOnlyBesideItsOwnDatabase(t *testing.T) {
	f := newFixture(t, "echo 1 | tee db db-wal")
	id := f.remove("db-wal")
	f.sh("touch -t 209901010000 db")
	scratch.Fails(t, errorOf(f.undo(id)), "belongs with db")
	f.sh("touch -t 200001010000 db")
	f.must(f.undo(id))
	f.has("ls", "db db-wal")
}

func TestAStepWithAFileInUseCanBeTriedAgain(t *testing.T) {
	f := newFixture(t, "echo 1 | tee log other")
	f.step("echo 2 | tee log other")
	file, err := os.OpenFile(f.Path("p/log"), os.O_WRONLY, 0)
	scratch.Equal(t, "the error", err, nil)
	result, err := f.undo("")
	scratch.Fails(t, err, "log", "history.test (pid", "open for writing")
	scratch.Equal(t, "the files in use", len(result.With(restore.InUse)), 1)
	f.has("cat log other", "2 1")
	file.Close()
	f.must(f.undo(""))
	f.has("cat log other", "1 1")
}

func TestARewindDoesNotPutAnOldDatabaseBesideAnothersLog(t *testing.T) {
	f := newFixture(t, "echo 1 >db").as("one")
	f.step("echo 2 >db")
	f.sh("echo 3 >db-wal")
	scratch.Fails(t, errorOf(f.rewind("start")), "its database has changed")
	f.has("cat db db-wal", "2 3")
}
