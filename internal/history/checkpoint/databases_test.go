//go:build unix

package checkpoint

import (
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestADatabaseThatChangesWhileItIsReadIsNotWhole(t *testing.T) {
	for name, c := range map[string]struct{ setup, meanwhile string }{
		"its log grows":      {"echo 1 | tee db db-wal", "echo 2 >>db-wal"},
		"its journal goes":   {"echo 1 | tee db db-journal", "rm db-journal"},
		"another file comes": {"echo 1 | tee db db-shm", "echo 2 >db-wal"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.setup)
			sh, _ := f.writable(f.project)
			r := f.recorder(sh, f.project)
			r.progress = func(done, of int) {
				if done == of {
					f.Sh("cd p; " + c.meanwhile)
				}
			}
			tree := Tree{root: r.look(sh), store: f.Store, shelf: sh}
			scratch.Equal(t, "its kind", tree.At("db").Kind, Incomplete)
			scratch.Equal(t, "its kind once it rests", f.TreeOf(f.record()).At("db").Kind, File)
		})
	}
}

func TestOfLoneFilesThatChangeOnlyADatabaseIsLeftOut(t *testing.T) {
	f := newFixture(t, `printf 'SQLite format 3\0%496s' >db; printf %512s >log`)
	sh, _ := f.writable(f.project)
	r := f.recorder(sh, f.project)
	r.root = &node{}
	new(scanner).scan(r.root, f.project.Path, time.Time{})
	f.Sh("cd p; printf %512s | tee -a db log")
	r.room.Store(1e6)
	r.storeWithDatabases(survey(r.root, "", nil, new(int64)), time.Time{})
	scratch.Equal(t, "the database", r.root.child("db").Kind, Incomplete)
	scratch.Equal(t, "the log", r.root.child("log").Kind, File)
}

func TestADatabaseIsLeftOutWithAnyOfItsFiles(t *testing.T) {
	f := newFixture(t, "dd if=/dev/null of=db bs=1024 seek=20000; echo 1 | tee db-wal travel-journal")
	scratch.Equal(t, "what is recorded", f.text(f.record(), "db", "db-wal", "travel-journal"), "large\nincomplete\n1\n")
	f.Sh("echo 2 >p/db")
	scratch.Equal(t, "what is recorded later", f.text(f.record(), "db", "db-wal"), "2\n1\n")
}
