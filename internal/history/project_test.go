//go:build unix

package history

import (
	"fmt"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// needBirths is for what only a file system can do that tells when a folder was made.
func (f *fixture) needBirths() {
	if !files.BirthOf(f.project).IsKnown() {
		f.t.Skip("the temporary directory's file system does not tell a folder from another of its name")
	}
}

func TestACommandInARepositoryIncludesWhatWasDoneFromAbove(t *testing.T) {
	f := newFixture(t, "mkdir -p a/.git b/.git; echo 1 | tee a/f b/f")
	f.step("echo 2 | tee a/f b/f")
	f.must(f.in("p/a").rewind("start"))
	f.has("cat a/f b/f", "1 2")
}

func TestALinkedWorktreeIsAProjectOfItsOwn(t *testing.T) {
	f := newFixture(t, "echo 1 >a; "+repository)
	f.step("echo 2 >a; git worktree add -q trees/one")
	f.in("p/trees/one").step("echo 3 >a")
	f.in("p/trees/one").step("ls")
	f.must(f.rewind("start"))
	f.has("cat a trees/one/a", "1 3")
	f.sh("rm -r trees")
	related := f.log().Related[0]
	scratch.Equal(t, "the related project", fmt.Sprint(related.Path, related.IsGone), f.Path("p/trees/one")+"true")
	f.must(f.undo("trees/one"))
	f.has("cat trees/one/a; git -C trees/one branch --show-current", "3 one")
	f.must(f.in("p/trees/one").rewind("start"))
	f.has("cat trees/one/a", "1")
}

func TestHistoryFollowsARenamedFolder(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b")
	f.needBirths()
	step, entry := f.step("echo 2 >a"), f.remove("b")
	f.Sh("mv p q; mkdir p; echo new >p/c")
	scratch.Fails(t, errorOf(f.rewind("start")), "no checkpoints", "is now ~/q")
	scratch.Fails(t, errorOf(f.undo("")), "no change by an agent")
	f.must(f.undo(entry))
	f.must(f.undo(step))
	f.has("ls; cat ../q/*", "c 1 1")
}

func TestAnEarlierProjectAtThePathStaysReachable(t *testing.T) {
	f := newFixture(t, "echo old >a")
	f.needBirths()
	step := f.step("ls")
	settle()
	f.Sh("rm -r p; mkdir p; echo new >p/a")
	scratch.Fails(t, errorOf(f.rewind("start")), "An earlier folder", step)
	scratch.Fails(t, errorOf(f.rewind(step)), "another folder", "--to")
	f.must(f.open().Rewind(f.at(step), Request{To: f.Path("out")}))
	f.has("cat a ../out/a", "new old")
}

func TestProjectsThatSwapNamesKeepTheirOwnEntries(t *testing.T) {
	f := newFixture(t, "mkdir ../q; echo p >a; echo q >../q/b")
	f.needBirths()
	f.in("q").remove("b")
	f.remove("a")
	f.Sh("mv p t; mv q p; mv t q")
	for _, name := range []string{"p", "q"} {
		f.must(f.in(name).undo(""))
		scratch.Fails(t, errorOf(f.in(name).undo("")), "no change by an agent")
	}
	f.has("ls; ls ../q", "b a")
}

func TestACommandThatTwoProjectsHaveRecordedIsTakenBackOnce(t *testing.T) {
	inSub := func(f *fixture, script string) {
		line := cmdline.Line{Text: "cd sub; " + script, Dir: f.project}
		f.open().Record(Command{Actor: f.actor, Line: line})
		f.sh(line.Text)
		f.end()
	}
	for _, order := range [][2]string{{"p", "p/sub"}, {"p/sub", "p"}} {
		f := newFixture(t, "mkdir -p .git sub/.git; echo 0 >sub/a")
		inSub(f, "echo 1 >a")
		inSub(f, "echo 2 >a")
		f.must(f.in(order[0]).undo(""))
		f.must(f.in(order[1]).undo(""))
		f.has("cat sub/a", "0")
		scratch.Fails(t, errorOf(f.in(order[0]).undo("")), "no change by an agent")
		scratch.Fails(t, errorOf(f.in(order[1]).undo("")), "no change by an agent")
		session, _ := f.open().Find(f.actor.Session, f.dir)
		scratch.Equal(t, "the projects that the session's undo leaves", len(session.Elsewhere), 0)
	}
}
