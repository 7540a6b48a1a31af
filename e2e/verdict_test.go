//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/testcases"
)

func TestEveryCaseThroughDetectAndInit(t *testing.T) {
	for _, c := range testcases.Read(t, "..") {
		if c.Kind == "process" {
			continue
		}
		t.Run(c.Line, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			// Some cases change HOME or PATH, which the test must survive.
			h = h.with("XDG_STATE_HOME="+h.path("state"), "XDG_CONFIG_HOME="+h.path("config"), "XDG_DATA_HOME="+h.path(".local/share"),
				"XDG_CACHE_HOME="+h.path(".cache")).with(c.Words...)
			run := func(argv ...string) (string, int) {
				if c.Kind == "terminal" {
					return h.onTerminal(h.command(argv...))
				}
				r := h.run(argv...)
				return r.stdout + r.stderr, r.code
			}
			out, code := run("agentsh", "detect", "--json")
			var verdict struct {
				IsAgent bool
				ID      string
			}
			if err := json.Unmarshal([]byte(out), &verdict); err != nil || verdict.ID != c.ID || verdict.IsAgent != (c.ID != "") || (code == 0) != verdict.IsAgent {
				t.Errorf("detect printed %s and exited %d", out, code)
			}
			want := map[bool]string{true: "true:", false: "false:"}[c.ID != ""] + c.ID + "\n"
			for _, shell := range allShells {
				line := strings.Replace(initLine(shell), "agentsh", binDir+"/agentsh", 1)
				if last := c.Words[len(c.Words)-1]; shell == "fish" && strings.HasPrefix(last, "USER=") {
					line = last + " " + line // fish overwrites root's USER
				}
				out, _ := run(shell, "-c", line+`; echo "$AGENT_DETECTED:$AGENTSH_AGENT"`)
				h.equal("the verdict in "+shell, out, want)
			}
		})
	}
}

func TestAPersonIsOneWhileAllStreamsAreRedirected(t *testing.T) {
	h := newHome(t).with("TERM_PROGRAM=kiro")
	h.onTerminal(h.command("zsh", "-c", `exec </dev/null >/dev/null 2>&1; eval "$(agentsh init zsh)"; echo $AGENT_DETECTED >verdict`))
	h.equal("the verdict", h.read("work/verdict"), "false\n")
}

func TestAPersonsShellGetsEarlierValuesBack(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("stdin = 'open'")
		h.rc(shell, pick(shell, "export MANPAGER=most", "set -gx MANPAGER most"), initLine(shell))
		agent := h.with(asAgent, "EDITOR=nano", "MANPAGER=less").open(shell)
		h.equal("the agent's values", agent.ask(`echo "$EDITOR $MANPAGER"`), h.path(shims)+"/agentsh-editor cat")
		agent.startInner("env -u AI_AGENT "+shell, shell)
		h.equal("the person's values", agent.ask(`echo "$AGENT_DETECTED $EDITOR $MANPAGER [$GIT_EDITOR]"`), "false nano most []")
		h.equal("what is left", agent.ask("env | grep -c ^AGENTSH_"), "0")
	})
}
