//go:build unix

package history

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestATreeComesBackAsItWas(t *testing.T) {
	f := newFixture(t, "mkdir -p d/empty; cd d; echo 1 >a; ln a twin; ln -s nowhere link; mkfifo pipe; chmod 400 a; touch -t 200001010000 a")
	const describe = "ls -lR d | grep -v ^total; cat d/a"
	before := f.sh(describe)
	f.remove("d")
	f.must(f.undo(""))
	scratch.Equal(t, "the tree", f.sh(describe), before)
}

func TestABareUndoGoesBackThroughChangesByAnyProgramAndNeverToggles(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b c")
	f.remove("a")
	f.step("echo 2 >b")
	f.step("ls")
	f.step("echo 3 >b; unlink c; echo 3 >d")
	for _, want := range []string{"2 1", "1 1", "1 1 1"} {
		f.must(f.undo(""))
		f.has("cat *", want)
	}
	scratch.Fails(t, errorOf(f.undo("")), "no change by an agent")
}

func TestABareUndoStaysInItsProject(t *testing.T) {
	f := newFixture(t, "mkdir .git ../q ../q/.git; touch a ../q/b")
	f.remove("a")
	f.in("q").remove("b")
	f.must(f.undo(""))
	f.has("ls . ../q", ".: a ../q:")
	f.must(f.in(".").undo(""))
	f.has("ls ../q", "b")
}

func TestABareUndoPassesOverBuildsAndScriptsCleaning(t *testing.T) {
	f := newFixture(t, "echo out >.gitignore; mkdir tmp; touch a tmp/x; git init -q")
	f.remove("a")
	f.step("mkdir out; touch out/1")
	f.record("./clean")
	f.keep(keep.Entry{Script: true}, effect.File{}, "tmp")
	f.sh("rm -r tmp")
	scratch.Equal(t, "the notes", len(f.must(f.undo("")).Notes), 1)
	f.has("ls", "a out")
	f.must(f.undo(""))
	f.has("ls", "a out tmp")
}

func TestABareUndoLeavesWhatTheCommandCannotHaveChanged(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b c")
	f.remove("a")
	f.sh("echo mine >b")
	f.step("ls")
	f.sh("echo mine >c")
	result := f.must(f.undo(""))
	f.has("cat a b c", "1 mine mine")
	scratch.Fails(t, errors.New(result.Notes[0]), "2 paths (b, c)")
}

func TestABareUndoTakesBackOnlyARewindThatHasJustBeenMade(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b")
	f.remove("b")
	second := f.step("echo 2 >a")
	f.step("echo 3 >a")
	f.must(f.rewind(second))
	f.step("echo 4 >c")
	for _, want := range []string{"1", "1 1"} {
		f.must(f.undo(""))
		f.has("cat *", want)
	}
}

func TestEachRestoreIsTakenBackByItsIDFromAnyFolder(t *testing.T) {
	f := newFixture(t, "mkdir d; echo 1 | tee a d/b")
	f.step("rm -r d; echo 2 | tee a c")
	result := f.must(f.undo(""))
	again := f.must(f.in(".").undo(result.TakeBack))
	f.has("ls; cat *", "a c 2 2")
	f.must(f.in(".").undo(again.TakeBack))
	f.has("ls; cat a d/b", "a d 1 1")
}

func TestAnUndoThatIsTakenBackCanBeMadeAgain(t *testing.T) {
	f := newFixture(t, "touch a")
	f.remove("a")
	f.must(f.undo(f.must(f.undo("")).TakeBack))
	f.must(f.undo(""))
	f.has("ls", "a")
}

func TestUndoOfAStepLeavesOtherWork(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b c")
	first, second := f.step("echo 2 | tee a new"), f.step("echo 2 | tee b c")
	f.step("echo 3 >c")
	f.must(f.undo(first[:6]))
	scratch.Fails(t, errorOf(f.undo(second)), "1 file (c in line 1) changed again", "--to")
	f.has("cat *", "1 2 3")
	f.must(f.open().Undo(second, Request{Dir: f.dir, To: f.Path("old")}))
	f.has("cat ../old/*", "1 1")
}

func TestUndoOfAPathGoesBackThroughEachVersion(t *testing.T) {
	f := newFixture(t, "echo 1 >a")
	f.step("echo 2 >a")
	f.step("echo 3 >a")
	f.keep(keep.Entry{}, effect.File{}, "a")
	f.sh("rm a")
	for _, want := range []string{"3", "2", "1"} {
		f.must(f.undo("a"))
		f.has("cat a", want)
	}
	scratch.Fails(t, errorOf(f.undo("a")), "no version")
	scratch.Fails(t, errorOf(f.undo("nosuch")), "no earlier version")
}

func TestUndoOfAPathTakesOnlyThatOfAnEntry(t *testing.T) {
	f := newFixture(t, "mkdir -p ../other/d; touch ../other/d/a ../other/d/b")
	f.remove("../other/d")
	f.must(f.undo("../other/d/a"))
	f.has("ls ../other/d", "a")
}

func TestAWordThatIsAPathAndAnIDIsAnError(t *testing.T) {
	f := newFixture(t, "echo 1 >a")
	id := f.step("echo 2 >a")
	f.sh("echo 1 | tee " + id[:3] + " " + id[:4])
	f.step("echo 2 | tee " + id[:3] + " " + id[:4])
	scratch.Fails(t, errorOf(f.undo(id[:4])), "./"+id[:4], "@"+id[:4])
	f.must(f.undo(id[:3]))
	f.must(f.undo("./" + id[:4]))
	f.has("cat a "+id[:3]+" "+id[:4], "2 1 1")
	f.must(f.undo("@" + id[:4]))
	f.has("cat a", "1")
}

func TestEveryNameOfAnOverwrittenFileIsMended(t *testing.T) {
	f := newFixture(t, "echo old >a; ln a ../twin; ln a 0; ln a z")
	f.record("cp b a")
	f.keep(keep.Entry{}, effect.File{Fate: effect.Overwritten}, "a")
	f.sh("echo new >a")
	f.must(f.undo(""))
	f.has("cat ../twin; find . -type f -links 4 | sort", "old ./0 ./a ./z")
}

func TestADamagedCopyIsNamedAndCostsOnlyItself(t *testing.T) {
	for damage, want := range map[string]string{"echo BAD >a": "has changed", ": >a": "has 0 bytes of 4", "rm a": "lost its copy"} {
		f := newFixture(t, "mkdir d; echo old | tee d/a d/b")
		id := f.remove("d")
		f.Sh("cd .local/state/agentsh/undo/v1/*/0; " + damage)
		scratch.Fails(t, errorOf(f.undo(id)), f.Path("p/d/a"), want)
		f.has("ls d", "b")
		// The command's checkpoint has it too.
		f.must(f.undo(f.log().Lines[1].ID))
		f.has("cat d/a", "old")
	}
}

func TestUndosAtOnceEachBringBackTheirOwn(t *testing.T) {
	f := newFixture(t, "for n in 1 2 3 4 5 6; do echo $n >$n; done")
	var all sync.WaitGroup
	for n := range 6 {
		f.remove(fmt.Sprint(n + 1))
	}
	for range 6 {
		all.Go(func() { scratch.Equal(t, "the error", errorOf(f.undo("")), nil) })
	}
	all.Wait()
	f.has("cat *", "1 2 3 4 5 6")
}

func TestAStoreThatCannotBeUsedIsNeverEmpty(t *testing.T) {
	f := newFixture(t, "mkdir -p ../.local/state/agentsh/undo/v1; chmod 777 ../.local/state/agentsh/undo/v1")
	scratch.Fails(t, errorOf(f.undo("")), "cannot be used", "chmod 700")
}

func TestWhatIsLeftOutIsMovedBack(t *testing.T) {
	for _, line := range []string{"mv lib lib2", "mv lib/.git lib/.git.bak", "mv lib/node_modules old"} {
		for _, verb := range []string{"undo", "rewind"} {
			f := newFixture(t, "mkdir -p lib/.git lib/node_modules; touch lib/a lib/.git/HEAD lib/node_modules/b")
			settle()
			before := f.describe(false)
			f.step(line)
			after := f.describe(false)
			restore := map[string]func() (*Result, error){
				"undo":   func() (*Result, error) { return f.undo("") },
				"rewind": func() (*Result, error) { return f.rewind("start") },
			}
			result := f.must(restore[verb]())
			scratch.Equal(t, "the tree after "+line+" and "+verb, f.describe(false), before)
			f.must(f.undo(result.TakeBack))
			scratch.Equal(t, "the tree once that is taken back", f.describe(false), after)
		}
	}
}

func TestABareUndoStopsAtARepositoryThatIsGone(t *testing.T) {
	f := newFixture(t, "mkdir .git; echo 1 >a")
	f.step("echo 2 >a")
	f.step("rmdir .git")
	scratch.Fails(t, errorOf(f.undo("")), ".git was not restored")
	f.has("cat a", "2")
}

func TestIgnoredDataIsNoBuildAndAGrowingLogIs(t *testing.T) {
	f := newFixture(t, "printf 'data\\n*.log\\n' >.gitignore; git init -q; mkdir data; touch s.log; echo 1 | tee data/1 data/2 data/3 data/4 data/5")
	f.step("for f in data/*; do : >$f; done; echo 1 >>s.log")
	f.sh("echo 2 >>s.log")
	f.must(f.undo(""))
	f.has("cat data/5 s.log", "1 1 2")
}

func TestUndoOfAFolderBringsBackAllThatOneCommandTook(t *testing.T) {
	f := newFixture(t, "mkdir d; touch d/a d/b")
	f.record("rm d/a; unlink d/b")
	f.keep(keep.Entry{}, effect.File{}, "d/a")
	f.sh("rm d/*")
	f.must(f.undo("d"))
	f.has("ls d", "a b")
}

func TestUndoInOneRepositoryLeavesTheRestOfAStepFromAboveToTakeBack(t *testing.T) {
	f := newFixture(t, "mkdir -p a/.git b/.git; echo 1 | tee a/f b/f")
	f.step("echo 2 | tee a/f b/f")
	f.must(f.in("p/a").undo(""))
	f.must(f.undo(""))
	f.has("cat a/f b/f", "1 1")
}

func TestABareUndoDoesNotCallAFilePassedOverThatItReplaces(t *testing.T) {
	f := newFixture(t, "echo old >a")
	f.remove("a")
	f.sh("touch a b")
	notes := fmt.Sprint(f.must(f.undo("")).Notes)
	scratch.Equal(t, "whether "+notes+" names only b", strings.Contains(notes, "1 path (b)"), true)
}

func TestABareUndoPassesOverWhatIsCompiledBesideTheSources(t *testing.T) {
	f := newFixture(t, "printf '*.o\\napp\\nrun\\n' >.gitignore; git init -q")
	f.sh("echo 1 | tee a.o app run; chmod +x app run")
	f.step("echo 2 >run")
	f.step(`echo 2 >a.o; printf '\177ELF' >app`)
	f.must(f.undo(""))
	f.has("cat run a.o; tail -c 3 app", "1 2 ELF")
}

func TestUndosAtOnceTakeTurnsBeforeTheFirstEntryToo(t *testing.T) {
	f := newFixture(t, "echo 0 >a")
	var all sync.WaitGroup
	for n := range 4 {
		f.step(fmt.Sprint("echo ", n+1, " >a"))
	}
	for range 4 {
		all.Go(func() { scratch.Equal(t, "the error", errorOf(f.undo("")), nil) })
	}
	all.Wait()
	f.has("cat a", "0")
}
