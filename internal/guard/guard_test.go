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
for name in clean dirty staged untracked deleted ignored stashed conflict; do (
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
	esac
) done
git clone -q src/clean scratch/clone; git -C src/clean worktree add -q ../../scratch/linked feature`

func newGuard(t testing.TB) *Guard {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	cmd := exec.Command("sh", "-ec", scene)
	cmd.Dir, cmd.Env = home, env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	g := &Guard{Home: home, GitEnv: env, Guard: config.Guard{
		Enabled: true,
		Allow:   [][]string{{"git", "push", "--force", "scratch"}, {"terraform", "destroy", "-target=test"}, {"rm", "-r", "~/Downloads"}},
		Deny:    [][]string{{"terraform", "destroy"}, {"shutdown"}, {"git", "gc"}},
		Protect: []string{"~/data/raw", "~/notes.txt", "~/vault/*"},
	}}
	for _, name := range []string{".ssh", ".config", ".local/share", "Documents", "Downloads", "Music"} {
		g.Personal = append(g.Personal, filepath.Join(home, name))
	}
	return g
}

// expand lets a real shell turn a line into words.
func expand(t *testing.T, g *Guard, dir, line string) []string {
	cmd := exec.Command("sh", "-c", `printf '%s\0' `+line)
	cmd.Dir, cmd.Env = dir, g.GitEnv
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
			dir = filepath.Join(g.Home, command)
		case "allow", "refuse":
			refusal := g.Check(dir, expand(t, g, dir, command))
			if (refusal != nil) != (verb == "refuse") {
				t.Errorf("in %s, want to %s `%s`, but got %+v", filepath.Base(dir), verb, command, refusal)
			}
			if refusal != nil && (refusal.Safer == nil && command != "shutdown now" || g.Check(dir, refusal.Safer) != nil) {
				t.Errorf("`%s` has no safer command that is allowed: %+v", command, refusal)
			}
		default:
			t.Fatalf("bad line: %s", line)
		}
	}
	if counts["refuse"] < 60 || counts["allow"] < 100 {
		t.Errorf("the table has shrunk: %v", counts)
	}
}

func TestMessagesSayWhatWouldBeLost(t *testing.T) {
	g := newGuard(t)
	for line, want := range map[string]string{
		"git -C src/dirty reset --hard":                "in 2 files (a, lib/c). Nothing was run.\nSafer: git -C src/dirty stash push --include-untracked\n",
		"git -C src/conflict reset --hard":             "Safer: git -C src/conflict reset --merge\n",
		"git -C src/untracked clean -fd notes":         "in 1 file (notes/é)",
		"rm -rf .local":                                "and with it " + g.Home + "/.local/share, one of the user's standard folders",
		"git push https://me:secret@host/repo +main:x": "Safer: git push --force-with-lease REMOTE main:x\n",
	} {
		message := g.Check(g.Home, strings.Fields(line)).Message("config.toml")
		if !strings.Contains(message, want) || strings.Contains(message, "secret") {
			t.Errorf("%s gives %q, want %q in it", line, message, want)
		}
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{"-rf -- a", "--recursive=x -", "-u root -- env A=b rm -r /", "-t", "--", "'a b' \\; {", "-o +x --force-with"} {
		f.Add(seed)
	}
	g := &Guard{Guard: config.Guard{Enabled: true, Deny: [][]string{{"rm", "a", "b"}}, Allow: [][]string{{"mv", "a"}}}}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		for _, s := range []syntax{rmSyntax, mvSyntax, chmodSyntax, sudoSyntax, checkoutSyntax, restoreSyntax, cleanSyntax, pushSyntax} {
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
		for _, program := range []string{"rm", "mv", "chmod", "chown", "sudo"} {
			if refusal := g.Check(dir, append([]string{program}, args...)); refusal != nil && refusal.Loss == "" {
				t.Errorf("%s %q is refused for no reason", program, args)
			}
		}
	})
}
