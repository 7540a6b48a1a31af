//go:build unix

package keep

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// fixture is a store in a throw-away home.
type fixture struct {
	*scratch.Home
	*Store
	t *testing.T
}

func newFixture(t *testing.T, script string) fixture {
	h := scratch.New(t, script).Adopt()
	return fixture{h, &Store{Undo: config.Undo{Enabled: true, Days: 7, MaxSize: 1e6}, Dirs: places.Locate(h.Lookup)}, t}
}

// destroy keeps a file as like says, and then runs a script in the place of the command.
func (f fixture) destroy(e Entry, like effect.File, name, script string) {
	e.Dir = effect.Path(filepath.Dir(f.Path(name)))
	kept := f.Keep(e, effect.Of(like, f.Path(name)), false)
	f.Sh(script)
	kept.Review()
}

func (f fixture) remove(names ...string) {
	for _, name := range names {
		f.destroy(Entry{}, effect.File{}, name, "rm -rf "+name)
	}
}

// undo returns the names that a bare undo in dir brings back, or "".
func (f fixture) undo(dir string) string {
	result, _ := f.Restore(Request{Dir: f.Path(dir)})
	if result == nil {
		return ""
	}
	return f.Names(result.Restored)
}

func (f fixture) kept() string {
	var paths []string
	for e := range f.Entries {
		if e.Outcome == Kept {
			paths = append(paths, e.AllPaths()...)
		}
	}
	return f.Names(paths)
}

func TestATreeComesBackAsItWas(t *testing.T) {
	f := newFixture(t, "mkdir -p p/d/empty; cd p/d; echo 1 >a; ln a twin; ln -s nowhere link; mkfifo pipe; chmod 400 a; touch -t 200001010000 a")
	const describe = "ls -lR p/d | grep -v ^total; cat p/d/a"
	before := f.Sh(describe)
	f.remove("p/d")
	scratch.Equal(t, "what came back", f.undo("p"), "p/d")
	scratch.Equal(t, "the tree", f.Sh(describe), before)
}

func TestABareUndoGoesBackThroughTheAgentsOwnEntriesOfThisProject(t *testing.T) {
	f := newFixture(t, "mkdir -p p/.git q/.git; touch p/a p/b p/scratch q/c")
	f.remove("p/a", "p/b", "q/c")
	f.destroy(Entry{Script: true}, effect.File{}, "p/scratch", "rm p/scratch")
	for _, want := range []string{"p/b", "p/a", "p/scratch", ""} {
		scratch.Equal(t, "what came back", f.undo("p"), want)
	}
	scratch.Equal(t, "outside any project", f.undo("."), "q/c")
}

func TestARepeatedUndoTakesBackOneThatDisplacedSomething(t *testing.T) {
	f := newFixture(t, "mkdir p; echo old >p/a")
	f.destroy(Entry{}, effect.File{}, "p/a", "rm p/a; echo new >p/a")
	for _, want := range []string{"old\n", "new\n"} {
		f.undo("p")
		scratch.Equal(t, "the file", f.Read("p/a"), want)
	}
}

func TestAnUndoThatWasCutShortIsFinishedFirst(t *testing.T) {
	f := newFixture(t, "mkdir p; touch p/a p/b")
	f.remove("p/a", "p/b")
	f.mark(&Entry{ID: f.IDs()[1]}, strconv.FormatInt(time.Now().UnixNano(), 10))
	scratch.Equal(t, "what came back", f.undo("p"), "p/a")
}

func TestAGuessThatLostNothingLeavesNoEntryAndNoLink(t *testing.T) {
	f := newFixture(t, "mkdir p; echo 1 | tee p/a p/b >/dev/null")
	guess := effect.File{Certainty: effect.Guessed}
	f.destroy(Entry{}, guess, "p/a", "test -z \"$(find p -type f -links +1)\"")
	f.destroy(Entry{}, guess, "p/b", "echo 2 >p/b")
	scratch.Equal(t, "what is kept", f.kept(), "p/b")
}

func TestEveryNameOfAnOverwrittenFileIsMended(t *testing.T) {
	f := newFixture(t, "mkdir p; echo old >p/a; ln p/a twin")
	f.destroy(Entry{}, effect.File{Fate: effect.Overwritten}, "p/a", "echo new >p/a")
	f.undo("p")
	scratch.Equal(t, "the other name", f.Read("twin"), "old\n")
}

func TestDamageIsNamedAndCostsOnlyItself(t *testing.T) {
	for damage, want := range map[string]string{"echo BAD >a": "has changed", ": >a": "has 0 bytes of 4", "rm a": "lost its copy"} {
		f := newFixture(t, "mkdir -p p/d; echo old | tee p/d/a p/d/b >/dev/null")
		f.remove("p/d")
		f.Sh("cd .local/state/agentsh/undo/v1/*/0; " + damage)
		_, err := f.Restore(Request{ID: f.IDs()[0][:5]})
		scratch.Fails(t, err, f.Path("p/d/a"), want)
		scratch.Equal(t, "the files after "+damage, f.Read("p/d/a")+f.Read("p/d/b"), scratch.Absent+"old\n")
	}
}

func TestUndosAtOnceEachBringBackTheirOwn(t *testing.T) {
	f := newFixture(t, "mkdir p; for n in 1 2 3 4 5 6; do echo $n >p/$n; done")
	f.remove("p/1", "p/2", "p/3", "p/4", "p/5", "p/6")
	var all sync.WaitGroup
	for range 6 {
		all.Go(func() { fixture{f.Home, &Store{Undo: f.Undo, Dirs: f.Dirs}, t}.undo("p") })
	}
	all.Wait()
	scratch.Equal(t, "the files", f.Sh("cat p/*"), "1\n2\n3\n4\n5\n6\n")
}

func TestPruning(t *testing.T) {
	const files = "mkdir p; cd p; echo 1 | tee a b >/dev/null; for f in half more script; do head -c 600000 /dev/urandom >$f; done; cat half more >huge"
	for name, c := range map[string]struct {
		steps func(f fixture)
		want  string
	}{
		"one large entry goes before many small ones": {func(f fixture) { f.remove("p/a", "p/b", "p/half", "p/more") }, "p/more p/b p/a"},
		"a script's goes first": {func(f fixture) {
			f.remove("p/half")
			f.destroy(Entry{Script: true}, effect.File{}, "p/script", "rm p/script")
		}, "p/half"},
		"one beyond max_size is outside the budget": {func(f fixture) { f.remove("p/half", "p/huge", "p/a") }, "p/a p/huge p/half"},
		"small ones stay though checkpoints take their half": {func(f fixture) {
			f.UsedByCheckpoints = func() int64 { return f.MaxSize }
			f.remove("p/a", "p/half", "p/more")
		}, "p/more p/a"},
		"settings in doubt prune nothing": {func(f fixture) {
			f.InDoubt = true
			f.remove("p/half", "p/more")
		}, "p/more p/half"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files)
			c.steps(f)
			f.PruneFully()
			scratch.Equal(t, "what is kept", f.kept(), c.want)
		})
	}
}

func TestAKeptFileThatGrowsIsCutBackAndLetGo(t *testing.T) {
	f := newFixture(t, "mkdir p; echo first >p/log")
	log, _ := os.OpenFile(f.Path("p/log"), os.O_WRONLY|os.O_APPEND, 0)
	defer log.Close()
	f.remove("p/log")
	_, _ = log.Write(make([]byte, 2e6))
	f.PruneFully()
	_, _ = log.Write(make([]byte, 2e6))
	f.undo("p")
	scratch.Equal(t, "the size", len(f.Read("p/log")), len("first\n"))
}

func TestAStoreThatCannotBeUsedIsNeverEmpty(t *testing.T) {
	f := newFixture(t, "mkdir -p .local/state/agentsh/undo/v1; chmod 777 .local/state/agentsh/undo/v1")
	_, err := f.Restore(Request{Dir: f.Dir})
	scratch.Fails(t, err, "cannot be used", "chmod 700")
}
