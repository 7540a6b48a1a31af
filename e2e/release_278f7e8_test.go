//go:build unix

package e2e

import (
	"strings"
	"testing"
)

// secondRelease fills the home with what release 278f7e8 left there. It returns the home as an agent has it.
func (h *home) secondRelease() *home {
	h.frozenRepository()
	h.thaw("278f7e8")
	h.write("work/data/a", "precious")
	return h.standIns("tool", "queue", "docker").with(asAgent)
}

// frozenRules are commands that the fixture's files refuse, with the reasons.
var frozenRules = map[string]string{
	"touch denied":            "the user's rule",
	"tool deploy":             "Deploy by merging",
	"queue topic a purge":     "drops messages",
	"queue -c 'drop table a'": "the pack mine",
	"rm data/a":               "`protect`",
	"git reset --hard":        "in no commit",
}

func TestTheSecondReleasesBlocksAndRulesAreServed(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		agent := h.secondRelease().with("BASH_ENV=" + h.path(bashHook))
		h.renewHook(shell)
		h.contains(agent.run(shell, "-c", "docker volume prune").stderr, "the pack docker")
		p := agent.open(shell)
		p.until("frozen> ")
		for command, reason := range frozenRules {
			h.contains(p.enter(command), "agentsh: refused", reason)
		}
		h.equal("an allowed command", p.ask("queue topic a purge --local"), "ran")
		h.equal("a person's verdict", h.open(shell).ask("echo $AGENT_DETECTED"), "false")
	})
}

func TestTheSecondReleasesStoreOpensWhole(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.secondRelease()
	h.succeed("git", "checkout", "tracked")
	var listed []string
	for _, e := range h.log() {
		listed = append(listed, e.Command+" "+e.Outcome)
		if e.Outcome == "kept" {
			h.succeed("agentsh", "undo", e.ID)
		} else {
			h.contains(h.succeed("agentsh", "allow", "--yes", e.ID), "git reset", "tracked")
		}
	}
	h.equal("the log", strings.Join(listed, ", "), "git stash kept, git branch kept, git checkout kept, rm kept, git reset refused")
	const show = "git show stash:tracked side:side.txt :tracked; cat tracked drafts/link; ./drafts/run && ls -d drafts/empty"
	h.prints(h.run("sh", "-ec", show), "stashed\nbranch\nstaged\nedited\nplan\ndrafts/empty\n")
}
