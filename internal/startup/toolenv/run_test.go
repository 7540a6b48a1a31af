package toolenv

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
	"github.com/agentsh/agentsh/internal/testutil/testcases"
)

func TestWhichProcessIsTheRun(t *testing.T) {
	catalog := &config.Load(t.TempDir()).Catalog
	const shell, hidden = 2, 0
	// The shell's ancestors have the pids from 3 on.
	for ancestors, want := range map[string]int{
		"claude|zsh":                          3,
		"timeout 9 bash|sh -c x|claude":       5,
		"bash wrapper.sh|claude":              4,
		"codex-linux-sandbox|bwrap|codex":     5,
		"python3 agent.py|claude":             3,
		"bash loop.sh|bash loop.sh|bash|sshd": 4,
		"codex-linux-sandbox":                 hidden,
		"sh -c x|apply-seccomp":               hidden,
	} {
		commands := [][]string{{"bash", "-c", "x"}}
		for command := range strings.SplitSeq(ancestors, "|") {
			commands = append(commands, strings.Fields(command))
		}
		world := &proc.World{Env: proc.EnvOf(), Parent: shell, Processes: testcases.Chain(commands...)}
		scratch.Equal(t, ancestors, starterOf(detect.New(world, catalog), shell), want)
	}
}

func TestOnlyAnAgentsOwnIDNamesAHiddenRun(t *testing.T) {
	catalog := config.Load(t.TempDir()).Catalog
	for _, c := range []struct{ agent, variables, want string }{
		{"codex", "CODEX_THREAD_ID=7 CODEX_CI=1", "CODEX_THREAD_ID=7"},
		{"claude", "CLAUDECODE=1 CLAUDE_PID=7", "CLAUDE_PID=7"},
		{"claude", "CLAUDECODE=1 XDG_SESSION_ID=7 CODEX_THREAD_ID=7", ""},
	} {
		id := profile.Identity{Module: *catalog.Find(c.agent)}
		world := &proc.World{Env: proc.EnvOf(strings.Fields(c.variables)...)}
		scratch.Equal(t, c.variables, ConversationOf(id, world), c.want)
	}
}
