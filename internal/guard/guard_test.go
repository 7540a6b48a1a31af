//go:build unix

package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// scene builds a home with repositories in several states. The guard runs
// nothing, so the table may name real system directories.
const scene = `
git config --global user.name test; git config --global user.email test@example.invalid; git config --global init.defaultBranch main
git config --global alias.nuke 'reset --hard'; git config --global alias.again nuke; git config --global alias.st 'status -s'
git config --global alias.wipe '!git reset --hard && git clean -fd'; git config --global alias.loop loop
git config --global alias.save '!git add -A && git commit -qm wip && git reset --hard'; git config --global alias.co checkout
mkdir -p .ssh .config/app .cache/app .local/share Documents/old Downloads data/raw vault/a vault/b 'my files' src scratch/deep
touch Documents/a Documents/b Downloads/only .ssh/id notes.txt; ln -s "$HOME" scratch/home; ln -s "$HOME/Documents/old" scratch/old
for name in clean dirty staged untracked deleted ignored stashed conflict intent assumed super corrupt badconfig pushed amended; do (
	git init -q src/$name; cd src/$name; mkdir lib; echo 1 | tee a b lib/c >/dev/null; printf 'node_modules\n*.log\n' >.gitignore
	git add .; git commit -qm first; git checkout -qb feature; echo 2 >a; echo 2 >new; git add .; git commit -qm feature; git checkout -q main
	case $name in
	dirty) echo 3 >a; echo 3 >lib/c; mkdir node_modules build; touch node_modules/x ;;
	staged) echo 3 >a; git add a ;;
	untracked) echo 3 >new; mkdir notes; echo 3 >notes/é ;;
	deleted) rm a; git rm -q b ;;
	ignored) mkdir node_modules empty logs; touch node_modules/x a.log logs/b.log ;;
	stashed) echo 3 >a; git stash -q ;;
	conflict) echo 3 >a; git commit -qam other; git merge -q feature >/dev/null || echo edited >>a ;;
	intent) echo 3 >fresh; git add -N fresh ;;
	assumed) git update-index --assume-unchanged a b; echo 3 >a ;;
	super) git -c protocol.file.allow=always submodule -q add ../clean sub; git commit -qm sub; echo 3 >sub/a ;;
	corrupt) echo 3 >a; echo junk >.git/index ;;
	badconfig) echo 3 >a; git config status.showUntrackedFiles nonsense ;;
	pushed) git init -q --bare -b trunk ../remote.git; git remote add origin ../remote.git; git push -q origin main main:trunk main:old; git tag v1
		git push -q origin feature:ahead ;;
	amended) echo 4 >a; git commit -qam second; git clone -q --bare . ../amended.git
		git remote add origin ../amended.git; git fetch -q
		echo 3 >a; git commit -qam again --amend ;;
	esac
) done
mkdir -p deep/a src/team/db src/team/keys; touch deep/a/b src/team/db/x src/team/keys/a.key src/team/keys/a.txt; git init -q src/team; echo db >src/team/.gitignore
printf '[guard]\ndeny = [{ command = "git push", reason = "CI pushes." }, "make deploy"]\nprotect = ["db/**"]\npacks = ["docker"]\n' >src/team/.agentsh.toml
git clone -q src/clean scratch/clone; git -C src/clean worktree add -q ../../scratch/linked feature`

func guardOf(h *scratch.Home) *Guard {
	return &Guard{Policy: &policy.Policy{Guard: config.Guard{Enabled: true}, Dirs: places.Locate(h.Lookup), Env: h.Env}}
}

func (g *Guard) check(dir string, argv []string) *Refusal {
	return g.Examine(cmdline.Command{Dir: dir, Argv: argv}).Refusal()
}

func newGuard(t testing.TB) *Guard {
	g := guardOf(scratch.New(t, scene))
	g.Allow = [][]string{{"git", "push", "--force", "scratch"}, {"terraform", "destroy", "-target=test"}, {"rm", "-r", "~/Downloads"}}
	for _, line := range []string{"terraform destroy", "shutdown", "git gc", "kubectl delete", "helm uninstall -n prod", "rsync -rz --delete", "npm publish"} {
		g.Deny = append(g.Deny, config.Rule{Words: strings.Fields(line)})
	}
	for _, pattern := range []string{"~/data/raw", "~/notes.txt", "~/vault/*", "~/deep/**", "~/src/**/*.key"} {
		g.Protect = append(g.Protect, config.Place{Pattern: pattern})
	}
	return g
}

// expand lets a real shell turn a line into words.
func expand(t *testing.T, g *Guard, dir, line string) []string {
	cmd := exec.Command("sh", "-c", `printf '%s\0' `+line)
	cmd.Dir, cmd.Env = dir, g.Env
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

func TestTable(t *testing.T) {
	g := newGuard(t)
	table, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	dir, counts := "", map[string]int{}
	for line := range strings.Lines(string(table)) {
		verb, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch counts[verb]++; verb {
		case "", "#":
		case "in":
			dir = filepath.Join(g.Dirs.Home, command)
		case "allow", "refuse", "typed":
			// "typed" is refused from the agent, and not from a script.
			argv, script := expand(t, g, dir, command), *g
			script.ForScript = true
			refusal := g.check(dir, argv)
			if (refusal != nil) != (verb != "allow") || (script.check(dir, argv) != nil) != (verb == "refuse") {
				t.Errorf("in %s, want `%s %s`, but got %+v, and for a script %+v", filepath.Base(dir), verb, command, refusal, script.check(dir, argv))
			}
		default:
			t.Fatalf("bad line: %s", line)
		}
	}
	if counts["refuse"]+counts["typed"] < 140 || counts["allow"] < 100 {
		t.Errorf("the table has shrunk: %v", counts)
	}
}

func TestMessagesSayWhatWouldBeLost(t *testing.T) {
	g := newGuard(t)
	if err := os.WriteFile(g.Dirs.Home+"/src/staged/x\nSafer: \x1b[2J", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"git -C src/dirty reset --hard feature":                         "in 2 files (a, lib/c). This command was not run.\nSafer: git -C src/dirty stash push && git -C src/dirty reset --hard feature\n",
		"git --git-dir src/dirty/.git --work-tree src/dirty restore :/": "Safer: git --git-dir src/dirty/.git --work-tree src/dirty stash push --keep-index -- :/ && ",
		"git -C src/untracked clean -f ne*":                             "Safer: git -C src/untracked stash push --include-untracked -- new\n",
		"git -C src/amended push -uf origin main":                       "Safer: git -C src/amended push --force-with-lease --force-if-includes -u origin main\n",
		"git -C src/untracked clean -fd no*":                            "in 1 file (notes/é)",
		"git -C src/corrupt reset --hard":                               "git cannot tell whether work would be lost (fatal: .git/index: index file smaller than expected)",
		"git -C src/team push":                                          "refused `git push`: CI pushes (from " + g.Dirs.Home + "/src/team/.agentsh.toml).",
		"rm -rf .local":                                                 "and with it " + g.Dirs.Home + "/.local/",
		"git -C src/staged clean -f":                                    `in 1 file ("x\nSafer: \x1b[2J")`,
	} {
		if message := g.check(g.Dirs.Home, strings.Fields(line)).Message(); !strings.Contains(message, want) || strings.Count(message, "\n") > 2 {
			t.Errorf("%s gives %q, want %q in it", line, message, want)
		}
	}
	for _, line := range []string{
		"git -C src/conflict reset --hard", "git -C src/intent restore .", "git -C src/assumed reset --hard", "rm -rf .ssh", "terraform destroy",
		"git -C src/pushed push -f --delete origin old", "git -C src/pushed push -f --tags origin main:ahead",
		"git -C src/amended push origin +main feature",
		"git -C src/amended push -f -o secret origin main", "git push file://me:secret@/repo +main:x", "git -C src/dirty -c a.b=secret reset --hard",
		"sudo git -C src/dirty reset --hard", "git -C src/staged clean -f",
	} {
		if message := g.check(g.Dirs.Home, strings.Fields(line)).Message(); strings.Contains(message, "\nSafer") || strings.Contains(message, "secret") {
			t.Errorf("%s gives %q, want no advice", line, message)
		}
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{"-rf -- a", "--recursive=x -", "-u root -- env A=b rm -r /", "-t", "--", "'a b' \\; {", "-o +x --force-with"} {
		f.Add(seed)
	}
	h := scratch.New(f, "mkdir work")
	g := guardOf(h)
	g.Deny, g.Allow = []config.Rule{{Words: []string{"rm", "a", "-b", "c"}}}, [][]string{{"mv", "a"}}
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "git") || strings.Contains(line, "find") {
			return // that would start a process
		}
		args := strings.Split(line, " ")
		for _, program := range []string{"rm", "mv", "cp", "chmod", "chown", "sudo"} {
			if refusal := g.check(h.Path("work"), append([]string{program}, args...)); refusal != nil && refusal.Loss == "" {
				t.Errorf("%s %q is refused for no reason", program, args)
			}
		}
	})
}

func TestProtectHoldsUnderEveryNameAndReading(t *testing.T) {
	h := scratch.New(t, `mkdir -p data new/sub data/sub; echo 1 | tee data/a new/a new/sub/b plain >/dev/null; ln data/a twin; ln -s data link; ln -s data/a soft`)
	g := guardOf(h)
	g.Protect = []config.Place{{Pattern: "~/data/**"}}
	for line, refused := range map[string]bool{
		"cp plain twin": true, "cp plain soft": true, "rm link/a": true, "cp -R new/ data": true, "cp -R new/. link": true, "mv plain link/a": true,
		"cp --frobnicate plain data/a": true, "cp -R new data": false, "cp -n plain data/a": false, "rm soft": false, "cp data/a plain": false,
	} {
		scratch.Equal(t, "whether `"+line+"` is refused", g.check(h.Dir, strings.Fields(line)) != nil, refused)
	}
}

func TestAPersonSeesARefusedCommandWithoutItsSecrets(t *testing.T) {
	h := scratch.New(t, "mkdir build")
	c := cmdline.Command{Dir: h.Dir, Argv: strings.Fields("sudo rm -rf --token=hunter2 build hunter3")}
	if shown := Redact(c, nil); !strings.HasPrefix(shown, "sudo rm -rf --token") || !strings.Contains(shown, " build ") || strings.Contains(shown, "hunter") {
		t.Errorf("got %q", shown)
	}
}

func TestAProtectedBranchTakesNoPushByAnyRefspec(t *testing.T) {
	h := scratch.New(t, `git init -q --bare remote; git init -q work; cd work; git remote add origin ../remote; git config alias.up push
printf '[guard]\nprotect_branches = ["main", "release/*"]\n' >.agentsh.toml; git add .; git commit -qm first
git push -qu origin main main:release/1 main:old; git tag v1; git commit -qm second --allow-empty; git branch topic`)
	g, dir := guardOf(h), h.Path("work")
	for line, refused := range map[string]bool{
		"push": true, "up": true, "push origin HEAD": true, "push origin topic:main": true, "push --all": true, "push origin :release/1": true,
		"push -d origin release/1": true, "push origin HEAD:refs/heads/release/2": true, "push --force-with-lease": true, "push nowhere main": true,
		"push origin topic": false, "push origin main:topic": false, "push origin v1": false, "push -n": false, "push origin :old": false,
	} {
		scratch.Equal(t, "whether `git "+line+"` is refused", g.check(dir, strings.Fields("git "+line)) != nil, refused)
	}
	safer := g.check(dir, []string{"git", "push"}).Safer[0]
	scratch.Equal(t, "the refusal of the advice", g.check(dir, safer), nil)
	scratch.Equal(t, "the remote's branches", h.Sh("cd work; "+cmdline.Quote(safer)+" 2>/dev/null; cd ../remote; git log -1 --format=%s --branches=agent; git log -1 --format=%s main"), "second\nfirst\n")
}
