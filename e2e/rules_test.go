//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/guard/policy"
)

// standIns puts programs of these names first on PATH. Each only says that it ran.
func (h *home) standIns(names ...string) *home {
	for _, name := range names {
		h.write("fake/"+name, "#!/bin/sh\necho ran\n")
	}
	return h.first(h.path("fake"))
}

func TestThePacksInARealShell(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		g := &policy.Policy{}
		h.configure(`guard.packs = ["database", "docker", "kubernetes", "cloud"]`)
		for _, name := range g.PackNames() {
			pack := must(g.Pack(name))
			for _, line := range append(pack.Refused, pack.Allowed...) {
				h = h.standIns(strings.Fields(line)[0])
			}
			h.prints(h.guarded(shell, strings.Join(pack.Allowed, "\n")), strings.Repeat("ran\n", len(pack.Allowed)))
			r := h.guarded(shell, strings.Join(pack.Refused, "\n"))
			if r.stdout != "" || strings.Count(r.stderr, "(from the pack "+name+")") != len(pack.Refused) {
				h.t.Errorf("%s: got %+v", name, r)
			}
		}
		h.write("venv/alembic", "#!/bin/sh\necho ran\n")
		h.contains(h.guarded(shell, pick(shell, "PATH=~/venv:$PATH", "set -p PATH ~/venv")+"; alembic downgrade base").stderr, "refused")
	})
}

func TestThePacksAreOnByShimsAlone(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h = h.standIns("docker", "npx", "python", "terraform")
		for _, line := range []string{"docker compose down -v", "npx supabase db reset", "python manage.py flush"} {
			h.contains(h.guarded(shell, line).stderr, "refused", "agentsh allow")
		}
		h.prints(h.guarded(shell, "NODE_ENV=test npx prisma migrate reset; terraform apply -auto-approve"), "ran\nran\n")
		h.prints(h.guarded(shell, "command -v python; command -v supabase || true"), h.path("fake/python")+"\n")
		h.write("venv/npx", "#!/bin/sh\ncat; exit 3\n")
		const activated = "PATH=~/venv:$PATH; typeset -f npx; echo in | npx a || echo $?"
		h.prints(h.guarded(shell, activated), "in\n3\n")
	})
}

func TestPacksCanBeTurnedOffAndAdded(t *testing.T) {
	h := newHome(t).standIns("docker", "tool")
	h.configure("guard.packs = []")
	h.prints(h.typed("docker volume rm a; command -v kubectl-stand-in || true"), "ran\n")
	h.contains(h.run("agentsh", "doctor").stdout, "docker is off, and has rules for docker")
	h.write(".config/agentsh/packs/mine.toml", examples("guard", "toml")[2])
	h.configure("guard.packs = ['Mine']")
	h.contains(h.succeed("agentsh", "guard", "--packs"), "docker (off)", "mine (on, by")
	h.contains(h.typed("tool queue purge jobs").stderr, "from the pack mine")
	h.write(".config/agentsh/packs/mine.toml", "deny = ['tool a']\nexamples.allowed = ['tool a b']")
	h.contains(h.run("agentsh", "guard", "--packs").stderr, `its example "tool a b"`)
	h.configure("guard.packs = ['dokcer']")
	h.contains(h.typed("true").stderr, `config.toml:1: unknown pack "dokcer"; did you mean "docker"?`)
}

func TestAProjectFileAppliesWhereverTheCommandRuns(t *testing.T) {
	const project = "[guard]\ndeny = [{ command = 'tool deploy', reason = 'Use $(touch ran) the pipeline.' }]\nprotect = ['data/**']\npacks = ['docker']\n"
	for _, way := range []string{"-c", "typed"} {
		forEach(t, allShells, func(h *home, shell string) {
			h = h.standIns("tool", "docker")
			h.configure("guard.packs = []")
			h.succeed("git", "init", "-q", "shop")
			h.write("work/shop/data/a", "precious")
			h.write("work/shop/.agentsh.toml", project)
			h.setup()
			run := func(line string) string {
				r := h.reached().with(asAgent).run(shell, "-c", line)
				return r.stdout + r.stderr
			}
			if way == "typed" {
				run = func(line string) string { return h.with(asAgent).open(shell).enter(line) }
			}
			h.contains(run("tool deploy; cd shop/data && tool -v deploy"), "ran", "Use $(touch ran) the pipeline (from "+h.path("work/shop/.agentsh.toml"))
			h.contains(run("cd shop; docker volume prune"), "from the pack docker")
			h.contains(run("rm shop/data/a"), "refused")
			h.lacks(run("tool deploy; docker volume prune"), "refused")
			h.equal("the files", h.read("work/shop/data/a")+h.read("work/shop/data/ran"), "precious"+absent)
		})
	}
}

func TestAProjectFileCanOnlyTighten(t *testing.T) {
	h := newHome(t).standIns("tool")
	h.repository()
	h.configure("[guard]\ndeny = ['tool mine']\nallow = ['tool theirs ok']\n")
	for text, problem := range map[string]string{
		"[guard]\nenabled = false":                  `unknown key "enabled"`,
		"[guard]\nallow = ['tool mine']":            `unknown key "allow"`,
		"env.BASH_ENV = 'x'\n[guard]":               `unknown key "env"`,
		"[guard]\nprotect = ['../x']":               "inside the repository",
		"[guard]\npacks = ['../../nosuch']":         "unknown pack",
		"[guard]\nprotect = oops":                   ".agentsh.toml:2",
		"\uFEFF[guard]\r\npacks = 3\r\n# comment\r": "needs a list",
	} {
		h.write("work/.agentsh.toml", text+"\ndeny = ['tool theirs']\n")
		r := h.typed("tool mine; tool theirs; tool theirs ok; git reset --hard")
		if h.contains(r.stderr, problem); r.stdout != "ran\n" || strings.Count(r.stderr, "refused") != 3 {
			t.Errorf("with %q, got %+v", text, r)
		}
		h.contains(h.succeed("agentsh", "explain"), problem, `deny "tool mine", from `+h.path(".config"), `deny "tool theirs", from `+h.path("work"))
	}
}

var allowLine = regexp.MustCompile(`\nagentsh allow (\w+)\n$`)

func TestAPersonAllowsOneCommandOnce(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		h.write("work/sub/f", "")
		const command = "git reset -q --hard"
		id := allowLine.FindStringSubmatch(h.guarded(shell, command).stderr)[1]
		for _, line := range []string{"agentsh allow --yes", "agentsh off; agentsh allow --yes"} {
			h.contains(h.guarded(shell, line).stderr, "for a person")
		}
		h.contains(h.run("agentsh", "allow").stderr, "pass --yes")
		for _, reply := range []string{"n", "y"} {
			h.equal("the exit code without an approval", itoa(h.guarded(shell, command).code), "77")
			p := h.start(h.command("agentsh", "allow", id))
			h.contains(p.until("[y/N]"), "git reset", "tracked")
			p.Type(reply + "\n")
			must(p.Wait(patience))
		}
		for _, other := range []string{"git reset --hard", "cd sub; " + command} {
			h.equal("the exit code of "+other, itoa(h.guarded(shell, other).code), "77")
		}
		h.prints(h.guarded(shell, command+"; cat tracked; agentsh undo >/dev/null; cat tracked"), "old\nnew\n")
		h.equal("the exit code the second time", itoa(h.guarded(shell, command).code), "77")

		h.succeed("agentsh", "allow", "--yes")
		check(os.Chtimes(must(filepath.Glob(h.path(store + "/.approved-*")))[0], time.Time{}, time.Now().Add(-11*time.Minute)))
		h.equal("the exit code after eleven minutes", itoa(h.guarded(shell, command).code), "77")
	})
}

func TestAgentsThatRaceForOneApprovalGetOne(t *testing.T) {
	h := newHome(t).standIns("tool")
	h.configure("guard.deny = ['tool wipe']")
	for range 5 {
		h.typed("tool wipe")
		h.succeed("agentsh", "allow", "-y")
		var all sync.WaitGroup
		outputs := make([]string, 8)
		for i := range outputs {
			all.Go(func() { outputs[i] = h.typed("tool wipe").stdout })
		}
		all.Wait()
		h.equal("what ran", strings.Join(outputs, ""), "ran\n")
	}
}
