//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestUpdateBringsANewAgent(t *testing.T) {
	t.Parallel()
	h := newHome(t).withGo()
	h.succeed("git", "clone", "-q", "--depth", "1", h.upstream(), h.path("clone"))
	h.succeed(h.path("clone/install.sh"), "--yes")
	agentsh := h.path(".local/bin/agentsh")
	// The user stands in another repository, which is none of the update's business.
	h.repository()
	h.contains(h.succeed(agentsh, "update"), "Up to date")

	h.write("upstream.git/modules/newcomer.json", `{"name": "newcomer", "match": {"type": "env_set", "name": "NEWCOMER"}}`)
	h.succeed("sh", "-c", "cd ~/upstream.git && git add . && git commit -qm 'Add Newcomer'")
	newcomer := h.with("NEWCOMER=1")
	h.contains(h.succeed(agentsh, "update", "--check"), "would go from", "Add Newcomer")
	h.equal("the agent before the update", newcomer.run(agentsh, "detect").stdout, "")

	screen, code := h.onTerminal(h.command(agentsh, "update"))
	if h.contains(screen, "Fetching main...", "Building", "Updated from", "\n  Add Newcomer\n"); code != 0 {
		t.Fatalf("update exited %d", code)
	}
	h.prints(newcomer.run("zsh", "-c", "echo $AGENTSH_AGENT"), "newcomer\n")
	h.prints(newcomer.run(agentsh, "detect"), "newcomer\n")
	h.contains(screen, " to "+strings.Fields(h.succeed(agentsh, "version"))[1])
	h.equal("the clone's status", h.succeed("git", "-C", h.path("clone"), "status", "--porcelain"), "")
}

// checkout installs the built binaries as a clone whose build only copies them.
func (h *home) checkout() (agentsh string) {
	h.t.Helper()
	h.write("upstream/go.mod", "module github.com/agentsh/agentsh\n")
	h.write("upstream/.gitignore", "/bin/\n")
	h.write("upstream/scripts/build.sh", `mkdir -p "$1" && cp '`+binDir+`'/* "$1"`)
	h.succeed("sh", "-ec", `cd ~/upstream; git init -q; git add .; git commit -qm first; git clone -q . ../clone
		git commit -q --allow-empty -m 'Something new'; sh scripts/build.sh ../clone/bin`)
	return h.path("clone/bin/agentsh")
}

func (h *home) updated() bool {
	return h.run("git", "-C", h.path("clone"), "log", "-1", "--format=%s").stdout == "Something new\n"
}

func (h *home) awaitOutcome() {
	h.t.Helper()
	h.eventually("the update has ended", func() bool { return h.read(".local/state/agentsh/update-outcome") != absent })
}

func TestUpdateAutomaticallyFromTheFile(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h = h.withGo()
		agentsh := h.checkout()
		h.configure("# mine\n[update]\ninterval_days = 0\n")
		h.succeed(agentsh, "setup", "--yes")
		h.open(shell)
		h.contains(h.succeed(agentsh, "update", "--auto", "on"), "are on")
		h.equal("the file", h.read(".config/agentsh/config.toml"), "# mine\n[update]\nauto = true\ninterval_days = 0\n")
		h.with(asAgent).open(shell)
		h.succeed(shell, "-l", "-c", "true")
		h.equal("the record before a person has opted in and come", h.read(".local/state/agentsh/update-attempt"), absent)

		h.lacks(h.open(shell).enter("jobs"), "agentsh", "[1]")
		h.awaitOutcome()
		if first, second := h.open(shell).Output(), h.open(shell).Output(); !h.updated() || !strings.Contains(first, "Something new") || strings.Contains(second, "Updated") {
			h.t.Errorf("later shells show %q and %q", first, second)
		}
	})
}

func TestUpdateAutomaticallyFromUnexportedVariables(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h = h.withGo()
		line := strings.Replace(initLine(shell), "agentsh", h.checkout(), 1)
		set := func(name, value string) string {
			return pick(shell, "AGENT_TD_AUTO_UPDATE"+name+"="+value, "set -g AGENT_TD_AUTO_UPDATE"+name+" "+value)
		}
		h.rc(shell, line)
		h.contains(h.open(shell).enter("agent_terminal_detection_autoupdate"), "needs AGENT_TD_AUTO_UPDATE=true")

		check(os.Rename(h.path("upstream"), h.path("away")))
		h.rc(shell, set("", "true"), set("_ON_START", "true"), set("_INTERVAL_DAYS", "0"), line)
		h.open(shell)
		h.awaitOutcome()
		check(os.Rename(h.path("away"), h.path("upstream")))
		h.rc(shell, set("", "true"), set("_ON_START", "true"), line)
		p := h.open(shell)
		h.contains(p.Output(), "the automatic update failed: cannot fetch")
		if h.contains(p.enter("agent_terminal_detection_autoupdate"), "Updated from"); !h.updated() {
			h.t.Error("the function did not update")
		}
	})
}
