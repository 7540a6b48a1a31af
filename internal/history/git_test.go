//go:build unix

package history

import (
	"errors"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/history/gitstate"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// describeGit prints all of git's state that a restore is to bring back.
const describeGit = `git for-each-ref refs/heads refs/tags; git stash list --format=%H; git symbolic-ref -q HEAD || git rev-parse HEAD
git ls-files --stage; git status --short; git config --local --list; ls "$(git rev-parse --git-path hooks)"; git status | grep -c rebas || :`

const twoBranches = `echo 1 >a; git add .; git commit -qm one; git branch side; git tag -am tag v1
echo 2 >a; git commit -qam two; git checkout -q side; echo 3 >a; git commit -qam three; git checkout -q -
echo stashed >a; git stash -q; echo staged >b; git add b; echo later >>b`

const collect = "git reflog expire --expire=now HEAD $(git for-each-ref --format='%(refname)' refs/heads); git gc -q --prune=now"

// repositories are the ways to make one. The result is the project's path from HOME.
var repositories = map[string]string{
	"plain":       "git init -q; " + twoBranches + "; echo p",
	"SHA-256":     "git init -q --object-format=sha256; " + twoBranches + "; echo p",
	"split index": "git init -q; git config core.splitIndex true; " + twoBranches + "; echo p",
	"reftable":    "git init -q --ref-format=reftable 2>/dev/null || { echo none; exit; }; " + twoBranches + "; echo p",
	"worktree":    "git init -q; git commit -qm root --allow-empty; git worktree add -q ../w; cd ../w; " + twoBranches + "; echo w",
	"submodule": `(git init -q ../lib; cd ../lib; git commit -qm root --allow-empty); git init -q
git -c protocol.file.allow=always submodule -q add ../lib sub; cd sub; ` + twoBranches + "; echo p/sub",
}

var gitLines = []string{
	"git reset -q --hard HEAD~",
	"git commit -qam more; git tag v2",
	"git update-ref -d refs/heads/side; git tag -d v1",
	"git checkout -qb new; echo 4 >a; git commit -qam four",
	"git stash clear",
	"git stash -q",
	"git commit -qam more; git rebase side || :",
	`git config user.name other; echo 'exit 1' >"$(git rev-parse --git-path hooks)/pre-commit"`,
}

func newRepository(t *testing.T, kind string) *fixture {
	f := newFixture(t, "")
	lines := strings.Fields(f.sh("exec 2>&1; " + repositories[kind]))
	if lines[len(lines)-1] == "none" {
		t.Skip("this git has no reftable; `make test-conda` has one that does")
	}
	return f.in(lines[len(lines)-1])
}

func TestUndoPutsGitsStateBackAfterItsGarbageIsCollected(t *testing.T) {
	for _, line := range gitLines {
		f := newRepository(t, "plain")
		before := f.sh(describeGit)
		f.step("exec 2>&1; " + line)
		after := f.sh(describeGit)
		f.sh(collect)
		result := f.must(f.undo(""))
		scratch.Equal(t, "the state after "+line+" is undone", f.sh(describeGit), before)
		f.sh(collect)
		f.must(f.undo(result.TakeBack))
		scratch.Equal(t, "the state once that is taken back", f.sh(describeGit), after)
	}
}

func TestRewindWithGitInEachKindOfRepository(t *testing.T) {
	for kind := range repositories {
		t.Run(kind, func(t *testing.T) {
			f := newRepository(t, kind)
			before := f.sh(describeGit)
			for _, i := range []int{1, 3, 4, 0, 2, 7} {
				f.step("exec 2>&1; " + gitLines[i])
			}
			f.step(collect)
			after, m := f.sh(describeGit), f.at("start")
			m.WithGit = true
			result := f.must(f.open().Rewind(m, Request{}))
			scratch.Equal(t, "the state", f.sh(describeGit+"; git fsck --no-dangling 2>&1"), before)
			f.must(f.undo(result.TakeBack))
			scratch.Equal(t, "the state once that is taken back", f.sh(describeGit), after)
		})
	}
}

func TestARewindMovesNoRefUnaskedAndSaysWhatHasMoved(t *testing.T) {
	f := newRepository(t, "plain")
	f.step("exec 2>&1; git commit -qam more; git rebase side || :")
	const refs = "git for-each-ref; git rev-parse HEAD"
	before := f.sh(refs)
	notes := strings.Join(f.must(f.rewind("start")).Notes, " ")
	scratch.Equal(t, "the refs", f.sh(refs), before)
	scratch.Fails(t, errors.New(notes), "HEAD has moved", "git rebase --abort", "--git")
}

func TestARefThatHasMovedAgainStays(t *testing.T) {
	f := newRepository(t, "plain")
	was := strings.TrimSpace(f.sh("git rev-parse HEAD"))
	reset := f.step("git reset -q --soft HEAD~")
	f.step("git commit -qm other")
	now := f.sh("git rev-parse HEAD; git stash clear")
	scratch.Fails(t, errorOf(f.undo(reset)), "git branch rescued "+was)
	scratch.Equal(t, "HEAD", f.sh("git rev-parse HEAD"), now)
}

func TestAnotherWorktreesBranchIsNotThisOnes(t *testing.T) {
	f := newRepository(t, "plain")
	f.sh("git worktree add -q ../w side")
	f.step("touch c; git -C ../w commit -qm theirs --allow-empty")
	f.must(f.undo(""))
	f.has("ls; git log -1 --format=%s side", "a b theirs")
}

func TestTheLogNamesWhatGitHasDoneAndUndoSaysHowToRestoreARemote(t *testing.T) {
	f := newRepository(t, "plain")
	f.sh("git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q")
	was := f.sh("git -C ../remote rev-parse side")
	for _, line := range []string{"git commit -qm subject", "git branch -qD side", "git push -qf origin HEAD:side", "git add b"} {
		f.step(line)
	}
	var got []string
	for _, line := range f.log().Lines {
		got = append(got, line.Git[0].Verb+" "+strings.TrimPrefix(line.Git[0].Words(), gitstate.Short(line.Git[0].To)+" "))
	}
	scratch.Equal(t, "the log", strings.Join(got, ", "), "changed what is staged, pushed origin/side, deleted side, commit subject")
	_, command, _ := strings.Cut(f.must(f.undo("")).Notes[0], "run: ")
	scratch.Equal(t, "whether it has pushed", f.sh("git -C ../remote rev-parse side") == was, false)
	f.sh(command + " -q")
	scratch.Equal(t, "the remote", f.sh("git -C ../remote rev-parse side"), was)
}

func TestRecordingWritesNothingIntoGitsFolder(t *testing.T) {
	f := newRepository(t, "plain")
	const describe = "find .git -type f | sort | xargs cksum"
	f.step("ls")
	f.sh("git reset -q --hard HEAD~")
	before := f.sh(describe)
	f.step("ls")
	scratch.Equal(t, "git's folder", f.sh(describe), before)
}

func TestForgettingAPathDropsTheLostCommitsThatHoldIt(t *testing.T) {
	f := newRepository(t, "plain")
	f.step("git stash clear")
	f.sh(collect)
	scratch.Equal(t, "the error", f.forget(Forgetting{Word: "a"}), nil)
	scratch.Fails(t, errorOf(f.undo("")), "no copy of them is kept")
}

func TestThePushThatIsAdvisedKeepsWhatWasFetched(t *testing.T) {
	f := newFixture(t, "git init -q; git commit -qm one --allow-empty; git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q")
	theirs := f.sh("git clone -q ../remote ../theirs; cd ../theirs; git commit -qm theirs --allow-empty; git push -q; git rev-parse HEAD")
	id := f.step("git pull -q origin HEAD; git fetch -q; git commit -qm ours --allow-empty; git push -q origin HEAD")
	_, command, _ := strings.Cut(f.must(f.undo(id)).Notes[0], "run: ")
	f.sh(command + " -q")
	scratch.Equal(t, "the remote", f.sh("git -C ../remote rev-parse HEAD"), theirs)
	scratch.Equal(t, "the notes afterwards", len(f.must(f.undo(id)).Notes), 0)
}

func TestHeadDoesNotReturnToABranchThatHasMovedOrGone(t *testing.T) {
	for _, later := range []string{"git branch -qD $first", "git branch -qf $first v1"} {
		f := newRepository(t, "plain")
		first := f.sh("git reset -q --hard; git branch --show-current")
		f.step("git checkout -q side")
		f.sh("first=" + first + later)
		scratch.Fails(t, errorOf(f.undo("")), "nothing was changed", "HEAD")
		f.has("git branch --show-current; git status --short", "side")
	}
}

func TestAStashStaysIfOnlyItHasAFile(t *testing.T) {
	f := newFixture(t, "echo node_modules >.gitignore; mkdir node_modules; echo patched >node_modules/a; "+repository)
	f.step("git stash -qa")
	scratch.Fails(t, errorOf(f.undo("")), "node_modules/a", "stash")
	f.has("git stash pop -q >/dev/null; cat node_modules/a", "patched")
}

func TestUndoKeepsASparseCheckoutSparse(t *testing.T) {
	f := newFixture(t, "mkdir in out; echo 1 | tee in/a out/b; "+repository+"; echo 2 | tee in/a out/b; git commit -qam two")
	f.step("git sparse-checkout set in")
	f.step("git reset -q --hard HEAD~")
	f.must(f.undo(""))
	f.has("ls; git status --short", "in")
	f.must(f.undo(""))
	f.has("echo 3 >out/b; git status --short", "M out/b")
}

func TestUndoSaysHowToBringBackARemotesBranch(t *testing.T) {
	f := newRepository(t, "plain")
	f.sh("git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q")
	was := f.sh("git -C ../remote rev-parse side")
	f.step("git branch -qD side; git push -q origin :side")
	_, command, _ := strings.Cut(f.must(f.undo("")).Notes[0], "with: ")
	f.sh(command + " -q")
	scratch.Equal(t, "the remote", f.sh("git -C ../remote rev-parse side"), was)
}

func TestDroppedStashesReturnToTheirPlaces(t *testing.T) {
	const stash = "stash() { for n; do echo $n >a; git stash push -qm $n; done; }; "
	for _, line := range []string{"git stash drop -q 1", "git stash drop -q 3; git stash drop -q 0", "git stash clear"} {
		f := newFixture(t, "touch a; "+repository+"; "+stash+"stash 1 2 3 4")
		id := f.step(line)
		f.step(stash + "stash 5")
		f.must(f.undo(id))
		f.has("git stash list --format=%gs | sed 's/.* //'", "5 4 3 2 1")
	}
}

func TestAFileThatWasOnlyIntendedForTheIndexIsSoAgain(t *testing.T) {
	for _, line := range []string{"git commit -qam all", "git reset -q --hard"} {
		f := newFixture(t, "touch a; "+repository+"; echo 1 >'n*'; touch new empty; git add empty; git add -N 'n[*]'")
		before := f.sh(describeGit)
		f.step(line)
		f.must(f.undo(""))
		scratch.Equal(t, "the state after "+line+" is undone", f.sh(describeGit), before)
	}
}

func TestTheLogNamesTheBranchOfANewWorktree(t *testing.T) {
	f := newRepository(t, "plain")
	f.step("git worktree add -qb other ../w")
	event := f.log().Lines[0].Git[0]
	scratch.Equal(t, "the log", event.Verb+" "+event.Words(), "new other")
}

func TestARepositorysOwnIgnoreRulesComeBack(t *testing.T) {
	f := newFixture(t, repository+"; echo mine >.git/info/exclude")
	f.step("rm -r .git/info")
	f.must(f.undo(""))
	f.has("cat .git/info/exclude", "mine")
}

func TestThePushOfATagIsNotCalledNoChange(t *testing.T) {
	f := newFixture(t, repository+"; git tag v1; git init -q --bare ../remote")
	f.step("git push -q ../remote v1")
	scratch.Equal(t, "the certainty", f.log().Lines[0].Certainty, RecordedKnown)
}
