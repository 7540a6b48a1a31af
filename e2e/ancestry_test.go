//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestAHarnessThatSetsNoMarker(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		line := initLine(shell) + "; echo $AGENTSH_AGENT"
		for name, want := range map[string]string{"aider": "aider", "droid": "droid", "codex": "codex_cli", "claude-monitor": ""} {
			h.prints(h.exec(h.under(name, "pipe", shell, "-c", line)), want+"\n")
		}
		// npm starts Continue through a link.
		script := h.write("node_modules/@continuedev/cli/dist/cn.js",
			`require("child_process").spawnSync(process.argv[2], process.argv.slice(3), {stdio: "inherit"})`)
		check(os.Symlink(script, h.path("work/cn")))
		h.prints(h.run("node", "cn", shell, "-c", line), "continue\n")
	})
}

func TestTheNearestHarnessSettlesATie(t *testing.T) {
	h := newHome(t).with("CURSOR_TRACE_ID=t", "CODEX_THREAD_ID=t")
	h.prints(h.exec(h.under("codex", "pipe", "sh", "-c", "agentsh detect")), "codex_cli\n")
	h.prints(h.exec(h.under("aider", "pipe", "sh", "-c", "agentsh detect")), "cursor\n")
}

func TestAPersonUnderWarp(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, initLine(shell))
		cmd := h.under("warp", "terminal", shell)
		keys := must(cmd.StdinPipe())
		must(keys.Write([]byte("echo $AGENT_DETECTED >answer; sh -c 'agentsh detect || agentsh output || echo neither >>answer'; exit\n")))
		cmd.Env = append(cmd.Env, "TERM=dumb")
		h.exec(cmd)
		h.equal("the answers", h.read("work/answer"), "false\nneither\n")
	})
}

func TestAShellOnAnErrandGetsOnlyTheVerdict(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h = h.with("EDITOR=vi", "CLAUDECODE=1")
		line := initLine(shell) + `; echo "$AGENT_DETECTED $EDITOR"`
		screen, _ := h.onTerminal(h.under("claude", "own", shell, "-c", line))
		h.equal("a shell on the harness's terminal", screen, "true vi\n")
		h = h.with("AI_AGENT=claude-code_2-1-358_harness")
		h.prints(h.exec(h.under("claude", "pipe", shell, "-c", line)), "true vi\n")
		// Claude Code takes its snapshot under that name too.
		h.prints(h.exec(h.under("claude", "pipe", shell, "-c", line+" # SNAPSHOT_FILE=x")), "true "+h.path(shims)+"/agentsh-editor\n")
	})
}

func TestAPersonInATmuxServerThatAnAgentStarted(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		agent := h.with("CLAUDECODE=1", "AI_AGENT=claude-code_2-1-358_agent", "EDITOR=nano", "GIT_EDITOR=true")
		h.t.Cleanup(func() { h.run("tmux", "kill-server") })
		h.prints(h.exec(agent.under("claude", "file", "zsh", "-c", "tmux -f /dev/null new-session -d "+toolDir+"/"+shell)), "")
		typed := func(line string) string {
			_ = os.Remove(h.path("answer"))
			h.succeed("tmux", "send-keys", line+" >~/partial; mv ~/partial ~/answer", "Enter")
			h.eventually("tmux has run "+line, func() bool { return h.read("answer") != absent })
			return strings.TrimSpace(h.read("answer"))
		}
		h.equal("the verdict and the editor", typed("echo $AGENT_DETECTED $EDITOR"), "false nano")
		h.equal("a command's own shell", typed("bash -c 'echo $AGENT_DETECTED'"), "false")
		h.equal("what other tools see", typed(`echo "[$CLAUDECODE$AI_AGENT$GIT_EDITOR]"`), "[]")
		h.contains(typed("env CLAUDECODE=1 "+binDir+"/agentsh explain"), "a person", "CLAUDECODE: left behind in")
		h.equal("a marker typed there", typed("env GEMINI_CLI=1 bash -ic 'echo $AGENTSH_AGENT'"), "gemini_cli")
		h.contains(h.run("agentsh", "doctor").stdout, "marker is left in the tmux server")
	})
}
