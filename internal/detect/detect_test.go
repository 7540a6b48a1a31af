package detect

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/testutil/testcases"
)

func TestStaleMarkers(t *testing.T) {
	// The first process of each chain is a shell on a terminal, and the second its host.
	for _, c := range []struct{ name, chain, own, hosts, want string }{
		{"left in tmux", "zsh|tmux", "CLAUDECODE=1", "CLAUDECODE=1", ""},
		{"a name left in an editor", "zsh|code", "AI_AGENT=pi", "AI_AGENT=pi", ""},
		{"typed in tmux", "zsh|tmux", "CLAUDECODE=1", "A=b", "claude_code"},
		{"another name typed in tmux", "zsh|tmux", "AI_AGENT=codex", "AI_AGENT=pi", "codex_cli"},
		{"a fresh marker beside a stale one", "zsh|code", "CODEX_CI=1 ROO_ACTIVE=1", "CODEX_CI=1", "roo-code"},
		{"the harness is the host", "zsh|claude", "CLAUDECODE=1", "CLAUDECODE=1", "claude_code"},
		{"the host is below the harness", "zsh|script|sh -c x|claude", "CLAUDECODE=1", "CLAUDECODE=1", "claude_code"},
		{"not an interactive shell", "zsh -c x|tmux", "CLAUDECODE=1", "CLAUDECODE=1", "claude_code"},
		{"an editor's agent", "zsh|code", "COPILOT_AGENT=1", "COPILOT_AGENT=1", "copilot-vscode"},
		{"an agent that drives tmux", "bash|tmux", "AI_AGENT=openhands", "AI_AGENT=openhands", "openhands"},
	} {
		var commands [][]string
		for line := range strings.SplitSeq(c.chain, "|") {
			commands = append(commands, strings.Fields(line))
		}
		table := testcases.Chain(commands...)
		shell := table.Processes[2]
		shell.Session, shell.HasTerminal = 2, true
		table.Processes[2], table.Environs[3] = shell, strings.Fields(c.hosts)
		w := &proc.World{
			Env: proc.EnvOf(strings.Fields(c.own)...), AtTerminal: func() bool { return true }, Exists: func(string) bool { return false },
			HasTerminal: func() bool { return true }, Processes: table, Parent: 2,
		}
		if v := New(w, &config.Load("").Catalog).Verdict(); v.ID != c.want || v.IsAgent != (c.want != "") {
			t.Errorf("%s: got %+v", c.name, v)
		}
	}
}
