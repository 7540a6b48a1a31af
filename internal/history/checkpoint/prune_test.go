//go:build unix

package checkpoint

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func (f fixture) prune() error {
	sh := f.shelves()[0]
	sh.askForPruning()
	return f.Prune(func() int64 { return f.MaxSize })
}

// in returns the fixture for another project, whose script must enter it.
func (f fixture) in(name string) fixture {
	f.project = Project{f.Path(name), name}
	return f
}

// check returns what restoring a file of a step would say.
func (f fixture) check(step *Step, path string) error {
	f.listings = nil
	return f.Stored(f.TreeOf(step).At(path)).Check()
}

func random(size int, name string) string {
	return fmt.Sprintf("head -c %d /dev/urandom >%s\n", size, name)
}

func TestSpaceIsFreedFromContentInTheOrderOfItsWorth(t *testing.T) {
	const write = "for f in dist/out data/rows source; do head -c 400000 /dev/urandom >$f; done"
	f := newFixture(t, "git init -q; printf 'dist\\ndata\\n' >.gitignore; mkdir dist data; "+write)
	var steps []*Step
	for range 3 {
		steps = append(steps, f.step(0, write))
	}
	steps = append(steps, f.step(0, ""))
	// Each digit says whether a version is there, from the oldest to the present one.
	for _, c := range []struct {
		size int64
		want string
	}{
		{9e6, "1111 1111 1111"}, {4.8e6, "0001 1111 1111"}, {3.7e6, "0000 1011 1111"},
		{2.2e6, "0000 0000 1111"}, {1.2e6, "0000 0000 1001"}, {1e5, "0000 0000 0001"},
	} {
		f.MaxSize = c.size
		scratch.Equal(t, "the error", f.prune(), nil)
		var got []string
		for _, path := range []string{"dist/out", "data/rows", "source"} {
			digits := ""
			for _, step := range steps {
				digits += map[error]string{nil: "1", restore.ErrNotKept: "0"}[f.check(step, path)]
			}
			got = append(got, digits)
		}
		scratch.Equal(t, fmt.Sprint("the versions within ", c.size), strings.Join(got, " "), c.want)
		scratch.Equal(t, "the steps", len(f.steps()), len(steps))
	}
}

func TestNoProjectsSourcesGoForAnother(t *testing.T) {
	f := newFixture(t, "echo precious >notes; mkdir ../q")
	first := f.step(time.Hour, "echo >notes")
	f.step(time.Hour, "")
	for range 9 {
		f.in("q").step(0, random(900000, "../q/blob"))
	}
	f.MaxSize = 2e6
	scratch.Equal(t, "the error", f.prune(), nil)
	scratch.Equal(t, "the file", f.text(first, "notes"), "precious\n")
	scratch.Equal(t, "whether the store fits", f.Used() <= f.MaxSize, true)
}

func TestWhatWasFreedOfThePresentIsNotRecordedAgain(t *testing.T) {
	f := newFixture(t, random(3e6, "large")+"mkdir ../q;"+random(3e6, "../q/large"))
	f.MaxSize = 5e6
	f.step(time.Hour, "")
	f.in("q").step(0, "")
	scratch.Equal(t, "the error", f.prune(), nil)
	scratch.Equal(t, "the file in the next step", f.text(f.step(0, ""), "large"), "large\n")
}

func TestSourcesAreRecordedBeforeManySmallIgnoredFiles(t *testing.T) {
	f := newFixture(t, "git init -q; echo data >.gitignore; mkdir data; for i in $(seq 200); do echo $i >data/$i; done; seq 300 >main.c")
	f.MaxSize = 4e5
	scratch.Equal(t, "the error", f.check(f.step(0, ""), "main.c"), nil)
}

func TestAStretchThatBeganTooLongAgoHasNoStart(t *testing.T) {
	f := newFixture(t, "echo 1 >a")
	old := f.step(9*day, "")
	f.step(7*day+2*time.Hour, "echo 2 >a")
	f.step(7*day+time.Hour, "")
	f.step(7*day-time.Hour, "")
	scratch.Equal(t, "the error", f.prune(), nil)
	scratch.Equal(t, "the steps", fmt.Sprint(len(f.Find(old.ID)), len(f.steps())), "0 2")
	scratch.Equal(t, "whether the start is expired", StartOf(f.Steps(f.project)).IsExpired, true)
}

func TestOneFailedReadDeletesNothing(t *testing.T) {
	needPieces(t)
	for _, name := range []string{"objects/LISTING", "projects/p/steps", "projects/p/root", "lists/LARGE"} {
		f := newFixture(t, "mkdir d; echo precious >d/notes;"+random(2e6, "d/large"))
		first := f.step(0, "rm d/*")
		f.step(0, "")
		tree := f.TreeOf(first)
		name = strings.NewReplacer("LISTING", tree.At("d").Object.String(), "LARGE", tree.At("d/large").Object.String()).Replace(name)
		// A link to itself fails for root too.
		path := f.shelves()[0].path(name)
		f.Sh(fmt.Sprintf("mv %s aside; ln -s %[1]s %[1]s", path))
		scratch.Fails(t, f.prune(), "nothing was deleted")
		f.Sh("mv -f aside aside2; rm " + path + "; mv aside2 " + path)
		scratch.Equal(t, "the errors after "+name, errors.Join(f.check(first, "d/notes"), f.check(first, "d/large")), nil)
	}
}

func TestAnObjectThatAPowerCutLeftEmptyIsNotReliedOn(t *testing.T) {
	needPieces(t)
	for _, notice := range []func(fixture){
		func(f fixture) { f.Sh("echo another boot >" + f.shelves()[0].of(f.project, "checked")) },
		func(f fixture) { scratch.Equal(t, "the error", f.prune(), nil) },
	} {
		f := newFixture(t, "mkdir d; echo precious >d/notes;"+random(2e6, "large"))
		settle()
		notes := f.TreeOf(f.step(0, "")).At("d/notes")
		sh := f.shelves()[0]
		f.Sh(": >" + sh.object(notes.Object) + "; : >$(ls " + sh.path("pieces") + "/* | head -1)")
		notice(f)
		step := f.step(0, "")
		scratch.Equal(t, "the errors", errors.Join(f.check(step, "d/notes"), f.check(step, "large")), nil)
	}
}

// sandboxed returns the store as a process sees it that cannot write the state folder.
func (f fixture) sandboxed() fixture {
	dirs := f.Dirs
	dirs.State = f.Write("read-only", "")
	f.Store = &Store{Undo: f.Undo, Dirs: dirs}
	return f
}

func TestAStepIsWholeThoughAStandInWasSwept(t *testing.T) {
	f := newFixture(t, "mkdir d; echo precious >d/notes").sandboxed()
	settle()
	notes := f.TreeOf(f.step(0, "")).At("d/notes")
	settle()
	f.Sh("rm " + f.shelves()[0].object(notes.Object))
	scratch.Equal(t, "the error", f.check(f.step(0, ""), "d/notes"), nil)
}

func TestAStandInMovesIntoTheRealStore(t *testing.T) {
	f := newFixture(t, "echo 1 >a;"+random(2e6, "large"))
	f.step(3*time.Minute, "echo 2 >a")
	inside := f.sandboxed()
	moved := inside.step(2*time.Minute, "echo 3 >a;"+random(2e6, "large"))
	f.step(time.Minute, "")
	scratch.Equal(t, "whether the sandbox would move it", inside.HasStrays(), false)
	f.found = nil
	f.Store.Adopt()
	f.Sh("rm -r " + string(inside.shelves()[0]))
	f.found = nil
	steps := f.steps()
	scratch.Equal(t, "the step in the middle", steps[1].ID, moved.ID)
	scratch.Equal(t, "its files", fmt.Sprint(f.text(steps[1], "a"), f.check(steps[1], "large")), "2\n<nil>")
}

func TestVerifyNamesWhatIsDamagedAndNotWhatWasFreed(t *testing.T) {
	f := newFixture(t, "echo one >a;"+random(2e6, "large"))
	first := f.step(0, random(2e6, "large"))
	f.step(0, "")
	f.MaxSize = 3e6
	scratch.Equal(t, "the error", f.prune(), nil)
	scratch.Equal(t, "what is damaged", len(f.Verify(func(int, int) {}).Damaged), 0)
	f.Sh("echo two >" + f.shelves()[0].object(f.TreeOf(first).At("a").Object))
	scratch.Equal(t, "what is damaged later", f.Names(f.Verify(func(int, int) {}).Damaged), "p/a")
}

func TestTheOnlyCopyOfALargeFileOutlastsOneThatIsOnDisk(t *testing.T) {
	f := newFixture(t, random(3e6, "db"))
	first := f.step(time.Minute, "rm db;"+random(3e6, "download"))
	f.step(0, "")
	f.MaxSize = 5e6
	scratch.Equal(t, "the error", errors.Join(f.prune(), f.check(first, "db")), nil)
}

func TestManyProjectsStayWithinTheLimit(t *testing.T) {
	f := newFixture(t, "")
	f.MaxSize = 4e6
	for _, name := range []string{"a", "b", "c", "d"} {
		f.Sh("mkdir " + name + "; cd " + name + ";" + random(9e5, "1") + random(9e5, "2"))
		f.in(name).step(0, "")
	}
	scratch.Equal(t, "the error", f.prune(), nil)
	scratch.Equal(t, "whether the store fits", f.Used() <= f.MaxSize, true)
}

func TestForgettingThatCannotWriteLosesNothingElse(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a secret")
	step := f.step(0, "")
	f.Sh("cd " + string(f.shelves()[0]) + "; rmdir tmp; touch tmp")
	scratch.Fails(t, f.ForgetPath(f.project, "secret", nil), "remains")
	scratch.Equal(t, "the other file", f.text(f.Find(step.ID)[0], "a"), "1\n")
}
