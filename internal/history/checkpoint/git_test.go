//go:build unix

package checkpoint

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

const (
	firstCommit = "echo 1 >a; git add -f .; git commit -qm first\n"
	committed   = "git init -q; " + firstCommit
)

// record takes a step as a command would that has plenty of time, once the files are settled.
func (f fixture) record() *Step {
	settle()
	f.Record(f.project, Step{Time: time.Now().Add(time.Hour)})
	return f.steps()[0]
}

// wrapGit puts a script in the place of git, in which $git is the real one.
func (f fixture) wrapGit(script string) {
	f.Write("bin/git", "#!/bin/sh\ngit="+strings.TrimSpace(f.Sh("command -v git"))+"\n"+script+"\n")
	f.t.Setenv("PATH", f.Path("bin")+":"+os.Getenv("PATH"))
}

func TestGitIsAskedInEachOfItsFormats(t *testing.T) {
	for name, script := range map[string]string{
		"plain":         committed,
		"SHA-256":       "git init -q --object-format=sha256\n" + firstCommit,
		"reftable":      "git init -q --ref-format=reftable\n" + firstCommit,
		"a split index": committed + "git update-index --split-index",
		"a worktree":    "mkdir ../main; cd ../main\n" + committed + "git worktree add -q ../p",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			if _, err := f.Try("git init -q --ref-format=reftable probe"); err != nil && name == "reftable" {
				t.Skip("this git has no reftable; `make test-conda` has one that does")
			}
			f.Sh("cd p\n" + script)
			for _, change := range []string{
				"", "git checkout -qb deep/er; echo 2 >b; git add b; git commit -qm second", "git pack-refs --all",
				"git commit -qm third --allow-empty", "git checkout -q --detach HEAD~2",
			} {
				want := strings.TrimSpace(f.Sh("cd p\n" + change + "\ngit rev-parse HEAD"))
				scratch.Equal(t, "HEAD after "+change, f.record().Head, want)
				scratch.Equal(t, "whether b is tracked after "+change, f.Tracked(f.project)("b"), f.Read("p/b") == "2\n")
			}
		})
	}
}

func TestWithNothingChangedNoGitStarts(t *testing.T) {
	for _, script := range []string{committed, "git init -q", "mkdir .git; touch .git/HEAD .git/index"} {
		f := newFixture(t, script+"\nmkdir node_modules")
		f.wrapGit(`echo >>~/calls; exec "$git" "$@"`)
		f.record()
		scratch.Equal(t, "whether git ran at first", f.Read("calls") != scratch.Absent, true)
		f.Sh("rm calls; echo 2 >p/a")
		f.record()
		scratch.Equal(t, "the calls after "+script, f.Read("calls"), scratch.Absent)
	}
}

func TestAskingRunsNothingOfTheRepositorysAndWritesNothing(t *testing.T) {
	f := newFixture(t, committed+`printf '#!/bin/sh\necho ran >>~/trapped\n' >git; chmod +x git
cp git .git/hooks/post-index-change; echo '* filter=trap' >.git/info/attributes; touch a
for key in core.fsmonitor core.pager pager.ls-files filter.trap.clean; do git config $key "$PWD/git"; done`)
	before := f.Sh("ls -liR p/.git")
	t.Setenv("GIT_INDEX_FILE", f.Path("another"))
	git := repository{root: f.project.Path}
	list, _ := git.tracked()
	scratch.Equal(t, "what is tracked", list, "a\x00")
	_, _, isKnown := git.texts()
	scratch.Equal(t, "whether all is answered", isKnown && len(git.filesAsAdded()) == 1, true)
	t.Setenv("PATH", f.project.Path+":"+os.Getenv("PATH"))
	git.texts()
	scratch.Equal(t, "what ran", f.Read("trapped"), scratch.Absent)
	scratch.Equal(t, "git's folder", f.Sh("ls -liR p/.git"), before)
}

func TestAGitThatFailsCostsNoFile(t *testing.T) {
	f := newFixture(t, committed)
	f.wrapGit("exit 127")
	step := f.record()
	scratch.Equal(t, "HEAD and the file", step.Head+f.text(step, "a"), "1\n")
}

func TestALateAnswerIsNotRemembered(t *testing.T) {
	f := newFixture(t, committed)
	f.record()
	git := f.repositoryOf(f.project)
	git.deadline = time.Now()
	_, isLate := git.tracked()
	scratch.Equal(t, "whether git is late", isLate, true)
	list, _ := f.repositoryOf(f.project).tracked()
	scratch.Equal(t, "what is tracked", list, gitcmd.Tracked("a\x00"))
}

func TestWorkThatIsInNoCommitGoesFirst(t *testing.T) {
	f := newFixture(t, `git init -q; mkdir -p out/deep; for n in $(seq 100); do echo $n >f$n; done; git add .
echo edited >f77; echo 1 | tee new out/deep/built >/dev/null`)
	root, used := &node{}, int64(0)
	(&scanner{}).scan(root, f.project.Path, time.Time{})
	list := survey(root, "", nil, &used)
	byUrgency(list, repositoryOf(f.project, "", time.Now().Add(time.Hour)))
	scratch.Equal(t, "the first three", list[0].Name+" "+list[1].Name+" "+list[2].Name, "f77 new built")
}
