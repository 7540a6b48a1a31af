//go:build unix

package guard

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

const adviceScene = `
git config --global user.name test; git config --global user.email test@example.invalid; git config --global init.defaultBranch main
git config --global protocol.file.allow always
git init -q lib; (cd lib; echo 1 >a; git add .; git commit -qm first)
git init -q work; cd work; mkdir d; echo 1 | tee a b c d/e >/dev/null; echo '*.log' >.gitignore; git submodule -q add ../lib sub
git add .; git commit -qm first; git checkout -qb feature; echo 2 | tee a new x.log >/dev/null; git add -f .; git commit -qm feature; git checkout -q main
git clone -q --bare . ../remote.git; git remote add origin ../remote.git; git fetch -q`

// Each @ becomes a text that stands nowhere else.
var (
	states = []string{
		"echo @ >a", "echo @ >b; git add b", "echo @ >c; git add c; echo @ >c", "echo @ >new", "echo @ >x.log", "mkdir -p n; echo @ >n/m; echo @ >n/y.log",
		"echo @ >added; git add added", "echo @ >d/e", "echo @ >d/u", "rm -f b", "git mv c moved", "echo @ >a; git stash -q", "echo @ >sub/a; git config submodule.recurse true",
		"echo @ >i; git add -N i", "git update-index --assume-unchanged b; echo @ >b", "git rm -q --cached b; echo @ >b", "rm -f c; mkdir c; echo @ >c/in",
		"echo @ >a; git commit -qam mine; git merge -q feature; echo @ >>a", "git worktree add -q ../side -b side; cd ../side; echo @ >a", "git init -q nested; echo @ >nested/f",
		"git clone -q ../remote.git ../theirs; (cd ../theirs; echo @ >t; git add t; git commit -qm t; git push -q; rm -rf ../theirs); git fetch -q",
	}
	refused = []string{
		"reset --hard", "reset --hard feature", "checkout -f feature", "switch -f feature", "checkout .", "checkout feature -- .", "restore .", "restore -SW .",
		"restore --source=feature .", "restore . :!a", "clean -fd", "clean -ffdx", "clean -f ne*", "clean -ffd", "push -f origin main", "push origin +main",
	}
)

func TestAdviceLosesNothing(t *testing.T) {
	base, _ := filepath.EvalSymlinks(t.TempDir())
	sh := func(home, dir, script string) (string, error) {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := sh(base, base, "set -e; mkdir scene; export HOME=$PWD/scene; cd scene;"+adviceScene); err != nil {
		t.Fatal(out)
	}
	// Objects that only a reflog or nothing leads to do not count.
	const contents = `grep -rh --exclude-dir=.git --exclude-dir='*.git' precious ~/*
git grep -h --cached precious; for c in $(git rev-list --all $(git stash list --format=%H)); do git grep -h precious $c; done
git -C ~/remote.git grep -h precious main | sed s/precious/pushed-precious/`
	pushedOrNot := regexp.MustCompile(`(pushed-)?precious\d+`)
	random, advised := rand.New(rand.NewPCG(11, 2)), 0
	for round := range 96 {
		script, command := "", strings.Fields("git "+refused[round%len(refused)])
		for range 1 + random.IntN(4) {
			script += states[random.IntN(len(states))] + "\n"
		}
		if command[1] == "push" && round%3 == 0 {
			script = states[len(states)-1] + "\n"
		}
		for n := 0; strings.Contains(script, "@"); n++ {
			script = strings.Replace(script, "@", fmt.Sprint("precious", n), 1)
		}
		home := filepath.Join(base, fmt.Sprint(round))
		out, _ := sh(home, base, "cp -R scene ~; cd ~/work; {\n"+script+"} >/dev/null 2>&1; pwd")
		dir := strings.TrimSpace(out)
		env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		g := guardOf(&scratch.Home{Dir: home, Env: env})
		refusal := g.check(dir, command)
		if refusal == nil || refusal.Safer == nil {
			continue
		}
		advised++
		before, _ := sh(home, dir, contents)
		for _, step := range refusal.Safer {
			if again := g.check(dir, step); again != nil {
				t.Errorf("after\n%s%q is advised, and refused: %s", script, step, again.Loss)
			}
			// A push that would overwrite a colleague's commit must fail.
			if out, err := sh(home, dir, cmdline.Quote(step)); err != nil && command[1] != "push" {
				t.Errorf("after\n%s%q fails: %s", script, step, out)
			}
		}
		after, _ := sh(home, dir, contents)
		for _, text := range pushedOrNot.FindAllString(before, -1) {
			if !slices.Contains(pushedOrNot.FindAllString(after, -1), text) {
				t.Errorf("after\n%s%q loses %s", script, refusal.Safer, text)
			}
		}
	}
	if advised < 15 {
		t.Errorf("only %d commands got advice", advised)
	}
}
