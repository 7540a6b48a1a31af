//go:build unix

package history

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestRewindGivesBackTheSameTreeAndUndoTheLaterOne(t *testing.T) {
	for seed := range uint64(40) {
		f, random := newFixture(t, ""), rand.New(rand.NewPCG(seed, 23))
		var ids, trees []string
		for range 3 {
			f.scribble(random, 15)
			ids = append(ids, f.step(""))
			trees = append(trees, f.describe(false))
		}
		f.scribble(random, 15)
		later, which := f.describe(false), random.IntN(len(ids))
		f.must(f.rewind(ids[which]))
		scratch.Equal(t, fmt.Sprint("the tree after a rewind with seed ", seed), f.describe(false), trees[which])
		f.must(f.undo(""))
		scratch.Equal(t, fmt.Sprint("the tree after undo with seed ", seed), f.describe(false), later)
	}
}

func TestATimeAfterTheLastCommandTakesBackOnlyWhatCameLater(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b >/dev/null")
	f.step("echo 2 >a; sleep 0.05")
	moment := f.at("0s")
	f.sh("sleep 0.05; echo 2 >b")
	f.must(f.open().Rewind(moment, Request{}))
	f.has("cat a b", "2 1")
}

func TestARewindNamesWhatItLeaves(t *testing.T) {
	f := newFixture(t, "mkdir .git node_modules; echo 1 | tee .git/HEAD node_modules/a a >/dev/null; mkfifo pipe")
	f.step("echo 2 | tee .git/HEAD node_modules/a a >/dev/null; mkdir -p new/node_modules; touch new/b")
	result := f.must(f.rewind("start"))
	f.has("cat a .git/HEAD node_modules/a; ls new; test -p pipe", "1 2 2 node_modules")
	scratch.Equal(t, "what is left out", result.With(restore.LeftOut)[0].Path, f.Path("p/new"))
	f.sh("rm -r node_modules")
	scratch.Fails(t, errorOf(f.rewind("start", "node_modules")), "node_modules was not restored")
}

func TestARewindFailsForWhatItCannotBringBack(t *testing.T) {
	for line, want := range map[string]string{"echo >large": "too large", "rm large": "too large", "rm -r app": "app/.git"} {
		f := newFixture(t, "head -c 3000000 /dev/urandom >large; mkdir -p app/.git; echo 1 >app/a")
		f.limits.MaxSize = 2e6
		f.step(line)
		scratch.Fails(t, errorOf(f.rewind("start")), want)
		f.has("cat app/a", "1")
	}
}

func TestARewindNeverWritesThroughALink(t *testing.T) {
	f := newFixture(t, "mkdir d ../outside; echo ours | tee d/a b c >/dev/null; echo theirs | tee ../outside/a ../outside/c")
	f.step("rm -r d b c; ln -s ../outside d; ln -s ../outside/a b; ln ../outside/c c")
	f.must(f.rewind("start", "d/a", "b", "c"))
	f.has("cat d/a b c ../outside/*", "ours ours ours theirs theirs")
}

func TestARewindGoesIntoAFolderThatWasShut(t *testing.T) {
	f := newFixture(t, "mkdir d; echo 1 >d/a")
	f.step("echo 2 >d/a; chmod 0 d")
	result := f.must(f.rewind("start"))
	f.has("cat d/a", "1")
	f.must(f.undo(result.TakeBack))
	f.has("ls -ld d | cut -c1-10; chmod 700 d; cat d/a", "d--------- 2")
}

func TestADamagedStartIsNotReplacedByALaterStep(t *testing.T) {
	f := newFixture(t, "echo 1 >a")
	f.step("echo 2 >a")
	f.step("echo 3 >a")
	f.Sh(`cd .local/state/agentsh/checkpoints/v1/projects/*; sed '2s/{/junk/' steps >new; mv new steps`)
	scratch.Fails(t, errorOf(f.rewind("start")), "damaged")
	f.has("cat a", "3")
}

func TestADamagedVersionIsNamedAndCostsOnlyItself(t *testing.T) {
	f := newFixture(t, "echo one >a; echo two >b")
	f.step("echo 3 | tee a b")
	f.Sh("cd .local/state/agentsh/checkpoints/v1; chmod u+w objects/*; echo BAD >$(grep -l one objects/*)")
	scratch.Fails(t, errorOf(f.rewind("start")), "a was not restored", "damaged")
	f.has("cat a b", "3 two")
}

func TestARewindTakesFromAnEntryWhatItsCheckpointHasLeftOut(t *testing.T) {
	f := newFixture(t, "head -c 3000000 /dev/urandom >large; mkdir -p app/.git; echo 1 >app/a; echo ref >app/.git/HEAD")
	f.limits.MaxSize = 2e6
	settle()
	f.remove("app")
	f.remove("large")
	f.must(f.rewind("start"))
	f.has("cat app/a app/.git/HEAD; wc -c <large", "1 ref 3000000")
}

func TestTheProjectsOwnFolderGetsItsModeBack(t *testing.T) {
	f := newFixture(t, "chmod 750 .")
	f.step("chmod 777 .")
	f.must(f.rewind("start"))
	f.has("ls -ld . | cut -c1-10", "drwxr-x---")
}

func TestAWordLikeATimeIsAPathOnlyIfThereIsOne(t *testing.T) {
	f := newFixture(t, "touch 3rd")
	f.step("rm 3rd")
	for word, want := range map[string]bool{"1w": true, "2026-12-30": true, "3rd": false, "1.txt": false} {
		isMoment, _ := f.open().MeansMoment(word, f.dir)
		scratch.Equal(t, "whether "+word+" means a moment", isMoment, want)
	}
}

func TestARewindDoesNotCallTheHeadOfALostRepositoryMoved(t *testing.T) {
	f := newFixture(t, repository)
	f.step("rm -rf .git")
	result, _ := f.rewind("start")
	scratch.Equal(t, "whether it says so", strings.HasPrefix(result.Notes[0], "The repository is gone"), true)
}
