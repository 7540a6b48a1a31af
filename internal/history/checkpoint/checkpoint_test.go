//go:build unix

package checkpoint

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// fixture is a store in a throw-away home, with the project p.
type fixture struct {
	*scratch.Home
	*Store
	t       *testing.T
	project Project
}

func newFixture(t *testing.T, script string) fixture {
	h := scratch.New(t, "mkdir p; cd p\n"+script).Adopt()
	return fixture{h, &Store{Undo: config.Undo{Days: 7, MaxSize: 10e6}, Dirs: places.Locate(h.Lookup)}, t, Project{h.Path("p"), "p"}}
}

// step records as of a time ago, with no deadline, and then runs a script in the project.
func (f fixture) step(ago time.Duration, script string) *Step {
	sh, err := f.writable(f.project)
	scratch.Equal(f.t, "the error", err, nil)
	step := &Step{Time: time.Now().Add(-ago)}
	step.begin(sh, f.project)
	step.setRoot(f.recorder(sh, f.project).look(sh))
	scratch.Equal(f.t, "the error", step.write(), nil)
	f.Sh("cd p\n" + script)
	return step
}

// settle waits until the files are old enough for the index to be trusted.
func settle() { time.Sleep(30 * time.Millisecond) }

// text returns that of some files before a step, and for any other name its kind.
func (f fixture) text(step *Step, paths ...string) (all string) {
	f.listings = nil
	tree := f.TreeOf(step)
	for _, path := range paths {
		content, err := tree.Content(path, tree.At(path))
		if err != nil || !tree.At(path).HasContent() {
			content = []byte(kindWords[tree.At(path).Kind] + "\n")
		}
		all += string(content)
	}
	return all
}

func (f fixture) steps() []*Step { return slices.Collect(f.Steps(f.project)) }

func (f fixture) objects() int { return len(f.inventoryOf(f.shelves()[0]).whole) }

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	f := newFixture(t, "echo old >a; touch -t 200001010000 a")
	settle()
	first := f.step(0, "echo new >a; touch -t 200001010000 a")
	scratch.Equal(t, "the versions", f.text(first, "a")+f.text(f.step(0, ""), "a"), "old\nnew\n")
}

func TestEqualContentIsStoredOnce(t *testing.T) {
	f := newFixture(t, "echo same | tee a b >/dev/null; cp -R ../p ../q")
	f.step(0, "touch a")
	scratch.Equal(t, "the objects: one text and one listing", f.objects(), 2)
	f.step(0, "")
	scratch.Equal(t, "whether upkeep is needed", f.Record(Project{f.Path("q"), "q"}, Step{Time: time.Now().Add(time.Hour)}), false)
	scratch.Equal(t, "the objects later", f.objects(), 2)
}

// missedStep writes one whose scan had no time for anything.
func (f fixture) missedStep() *Step {
	settle()
	sh, _ := f.writable(f.project)
	step := &Step{Time: time.Now()}
	step.begin(sh, f.project)
	step.setRoot(Entry{Kind: Missed})
	scratch.Equal(f.t, "the error", step.write(), nil)
	return step
}

func TestAPartialCheckpointIsFinishedAndNeverTakenForWhole(t *testing.T) {
	f := newFixture(t, "mkdir d; echo old | tee a b d/c d/gone >/dev/null")
	step := f.missedStep()
	settle()
	f.Sh("cd p; echo new >b; rm d/gone")
	step = f.Finished(step)
	scratch.Equal(t, "the files", f.text(step, "a", "b", "d/c", "d/gone"), "old\nmissed\nold\nmissed\n")
}

func TestAStepThatAnotherProcessHasFinishedIsReadAgain(t *testing.T) {
	f := newFixture(t, "echo old >a")
	step := f.missedStep()
	f.Finish()
	scratch.Equal(t, "the file", f.text(f.Finished(step), "a"), "old\n")
}

func TestAFileThatShrinksWhileItIsReadCountsAsChanged(t *testing.T) {
	n := &node{Entry: Entry{Kind: File, Size: 100}, stamp: 1, changed: 5}
	n.take(stored{object: Hash{1}, size: 10, now: status{size: 0, changed: 5}})
	if n.stamp != 0 || n.changed == 5 {
		t.Errorf("got %+v", n)
	}
}

func TestAStoreThatHangsHoldsUpNoCommand(t *testing.T) {
	f := newFixture(t, "echo 1 >a")
	sh, _ := f.writable(f.project)
	// Record leaves a goroutine behind, which writes to the store. synctest waits for its end.
	synctest.Test(t, func(t *testing.T) {
		// Nothing can be recorded while the store is locked.
		lock := sh.lock()
		scratch.Equal(t, "the error of locking", lock.Lock(), nil)
		defer lock.Close()
		overdue := Step{Time: time.Now().Add(-time.Minute)}
		scratch.Equal(t, "whether upkeep is needed", f.Record(f.project, overdue), true)
		scratch.Equal(t, "whether the step is partial", f.steps()[0].Missed > 0, true)
	})
	scratch.Equal(t, "the steps once the store answers", len(f.steps()), 1)
}

func TestDamageCostsOnlyItself(t *testing.T) {
	const own = ".local/state/agentsh/checkpoints/v1/"
	for _, damage := range []string{"echo junk | tee projects/*/index", "printf '{\"id\":' | tee -a projects/*/steps", "rm usage; mkdir usage"} {
		f := newFixture(t, "echo one >a; echo two >b")
		settle()
		first := f.step(0, "echo 3 >b")
		f.Sh("cd " + own + "; " + damage)
		second := f.step(0, "")
		scratch.Equal(t, "the steps after "+damage, len(f.Find(first.ID))+len(f.Find(second.ID)), 2)
		scratch.Equal(t, "the files after "+damage, f.text(first, "a", "b")+f.text(second, "a", "b"), "one\ntwo\none\n3\n")
	}
}

func TestCommandsAtOnceAndPruningLoseNothing(t *testing.T) {
	f := newFixture(t, "for n in 1 2 3 4 5 6 7 8; do echo $n >$n; done")
	var all sync.WaitGroup
	for range 8 {
		own := &Store{Undo: f.Undo, Dirs: f.Dirs}
		all.Go(func() {
			own.Record(f.project, Step{Time: time.Now().Add(time.Hour)})
			_ = own.rewrite(own.shelves()[0], func(*Step) bool { return true })
		})
	}
	all.Wait()
	for _, step := range f.steps() {
		scratch.Equal(t, "the files", f.text(step, strings.Fields("1 2 3 4 5 6 7 8")...), "1\n2\n3\n4\n5\n6\n7\n8\n")
	}
	scratch.Equal(t, "the steps", len(f.steps()), 8)
}

func TestAPauseBeginsANewStretch(t *testing.T) {
	f := newFixture(t, "")
	f.step(9*time.Hour, "")
	start := f.step(2*time.Hour, "")
	f.step(0, "")
	scratch.Equal(t, "the start", StartOf(f.Steps(f.project)).ID, start.ID)
}
