//go:build unix

package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/proc"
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
for name in clean dirty staged untracked deleted ignored stashed conflict intent assumed super corrupt badconfig pushed; do (
	git init -q src/$name; cd src/$name; mkdir lib; echo 1 | tee a b lib/c >/dev/null; printf 'node_modules\n*.log\n' >.gitignore
	git add .; git commit -qm first; git checkout -qb feature; echo 2 >a; echo 2 >new; git add .; git commit -qm feature; git checkout -q main
	case $name in
	dirty) echo 3 >a; echo 3 >lib/c; mkdir node_modules build; touch node_modules/x ;;
	staged) echo 3 >a; git add a ;;
	untracked) echo 3 >new; mkdir notes; echo 3 >notes/é ;;
	deleted) rm a; git rm -q b ;;
	ignored) mkdir node_modules empty logs; touch node_modules/x a.log logs/b.log ;;
	stashed) echo 3 >a; git stash -q ;;
	conflict) echo 3 >a; git commit -qam other; git merge -q feature >/dev/null || true ;;
	intent) echo 3 >fresh; git add -N fresh ;;
	assumed) git update-index --assume-unchanged a b; echo 3 >a ;;
	super) git -c protocol.file.allow=always submodule -q add ../clean sub; git commit -qm sub; echo 3 >sub/a ;;
	corrupt) echo 3 >a; echo junk >.git/index ;;
	badconfig) echo 3 >a; git config status.showUntrackedFiles nonsense ;;
	pushed) git init -q --bare -b trunk ../remote.git; git remote add origin ../remote.git; git push -q origin main main:trunk main:old; git tag v1 ;;
	esac
) done
mkdir -p deep/a src/team/db src/team/keys; touch deep/a/b src/team/db/x src/team/keys/a.key src/team/keys/a.txt; git init -q src/team; echo db >src/team/.gitignore
printf '[guard]\ndeny = [{ command = "git push", reason = "CI pushes." }, "make deploy"]\nprotect = ["db/**"]\npacks = ["docker"]\n' >src/team/.agentsh.toml
git clone -q src/clean scratch/clone; git -C src/clean worktree add -q ../../scratch/linked feature`

func newGuard(t testing.TB) *Guard {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	cmd := exec.Command("sh", "-ec", scene)
	cmd.Dir, cmd.Env = home, env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	g := &Guard{Dirs: places.Locate(proc.EnvOf(env...)), Env: env, Guard: config.Guard{
		Enabled: true,
		Allow:   [][]string{{"git", "push", "--force", "scratch"}, {"terraform", "destroy", "-target=test"}, {"rm", "-r", "~/Downloads"}},
	}}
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
			refusal := g.Check(dir, argv)
			if (refusal != nil) != (verb != "allow") || (script.Check(dir, argv) != nil) != (verb == "refuse") {
				t.Errorf("in %s, want `%s %s`, but got %+v, and for a script %+v", filepath.Base(dir), verb, command, refusal, script.Check(dir, argv))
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
		"git -C src/untracked clean -f new":                             "Safer: git -C src/untracked stash push --include-untracked -- new\n",
		"git -C src/pushed push -uf origin main":                        "Safer: git -C src/pushed push --force-with-lease --force-if-includes -u origin main\n",
		"git -C src/untracked clean -fd notes":                          "in 1 file (notes/é)",
		"git -C src/corrupt reset --hard":                               "git cannot tell whether work would be lost (fatal: .git/index: index file smaller than expected)",
		"git -C src/team push":                                          "refused `git push`: CI pushes (from " + g.Dirs.Home + "/src/team/.agentsh.toml).",
		"rm -rf .local":                                                 "and with it " + g.Dirs.Home + "/.local/",
		"git -C src/staged clean -f":                                    `in 1 file ("x\nSafer: \x1b[2J")`,
	} {
		if message := g.Check(g.Dirs.Home, strings.Fields(line)).Message(); !strings.Contains(message, want) || strings.Count(message, "\n") > 2 {
			t.Errorf("%s gives %q, want %q in it", line, message, want)
		}
	}
	for _, line := range []string{
		"git -C src/conflict reset --hard", "git -C src/intent restore .", "git -C src/assumed reset --hard", "rm -rf .ssh", "terraform destroy",
		"git -C src/pushed push -f --delete origin old", "git -C src/pushed push -f --tags origin main", "git -C src/pushed push origin +main feature",
		"git -C src/pushed push -f -o secret origin main", "git push file://me:secret@/repo +main:x", "git -C src/dirty -c a.b=secret reset --hard",
		"sudo git -C src/dirty reset --hard", "git -C src/staged clean -f",
	} {
		if message := g.Check(g.Dirs.Home, strings.Fields(line)).Message(); strings.Contains(message, "\nSafer") || strings.Contains(message, "secret") {
			t.Errorf("%s gives %q, want no advice", line, message)
		}
	}
}

func TestThePacksBearOutTheirExamples(t *testing.T) {
	g, allowed := &Guard{Guard: config.Guard{Enabled: true}, Dirs: places.Locate(proc.EnvOf())}, 0
	for _, name := range g.PackNames() {
		g.Packs = append(g.Packs, config.PackName{Name: name})
	}
	for _, name := range g.PackNames() {
		pack, err := g.Pack(name)
		if wrong := g.WrongExamples(pack); err != nil || wrong != nil {
			t.Errorf("%s: %v; wrong are %q", name, err, wrong)
		}
		// The same again as a shim sees it, with all packs on and only some lines parsed.
		for i, example := range slices.Concat(pack.Refused, pack.Allowed) {
			if refusal := g.Check("", splitCommands(example)[0]); (refusal != nil) != (i < len(pack.Refused)) {
				t.Errorf("%s gives %+v", example, refusal)
			}
		}
		if programs := slices.Sorted(slices.Values(config.Guard{Enabled: true, Deny: pack.Rules}.Denied())); !slices.Equal(programs, g.PackPrograms(name)) {
			t.Errorf("the lines of %s give %q, and its rules %q", name, g.PackPrograms(name), programs)
		}
		allowed += len(pack.Allowed)
	}
	if allowed < 150 {
		t.Errorf("only %d everyday commands", allowed)
	}
}

// These folders exist only on macOS, so the table cannot ask about them.
func TestPlacesOfMacOS(t *testing.T) {
	home := t.TempDir()
	paths := []string{"/private/var/log", dataVolume, dataVolume + "/Users"}
	for _, name := range []string{"Library", "Library/Keychains", "Library/Mobile Documents/com~apple~CloudDocs"} {
		if err := os.MkdirAll(filepath.Join(home, name), 0o700); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, realPath(home, name))
	}
	places := call{Guard: &Guard{Dirs: places.Locate(proc.EnvOf("HOME=" + home))}}.places(nil)
	for _, path := range paths {
		if _, found := lostWith(places, path); !found {
			t.Errorf("%s is not protected", path)
		}
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{"-rf -- a", "--recursive=x -", "-u root -- env A=b rm -r /", "-t", "--", "'a b' \\; {", "-o +x --force-with"} {
		f.Add(seed)
	}
	g := &Guard{Dirs: places.Locate(proc.EnvOf()), Guard: config.Guard{Enabled: true, Deny: []config.Rule{{Words: []string{"rm", "a", "-b", "c"}}}, Allow: [][]string{{"mv", "a"}}}}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		for _, s := range []syntax{rmSyntax, moveSyntax, chmodSyntax, sudoSyntax, checkoutSyntax, restoreSyntax, cleanSyntax, pushSyntax} {
			for _, operand := range s.parse(args).operands {
				if !slices.Contains(args, operand) {
					t.Errorf("the operand %q is not among %q", operand, args)
				}
			}
		}
		for _, command := range splitCommands(line) {
			if len(command) == 0 {
				t.Errorf("%q has an empty command", line)
			}
		}
		if strings.Contains(line, "git") {
			return // that would start a process
		}
		for _, program := range []string{"rm", "mv", "cp", "chmod", "chown", "sudo"} {
			if refusal := g.Check(dir, append([]string{program}, args...)); refusal != nil && refusal.Loss == "" {
				t.Errorf("%s %q is refused for no reason", program, args)
			}
		}
	})
}
