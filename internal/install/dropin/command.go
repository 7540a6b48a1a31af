// Package dropin writes the files that make an agent's own hooks call `agentsh event`.
// A drop-in is a file that is agentsh's alone. Some agents have only a file that is shared with the person.
package dropin

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/places"
)

// Timeout is how long an agent is told to wait for a hook.
const Timeout = 5 * time.Second

// Set is the drop-ins of one user.
type Set struct {
	Dirs   places.Dirs
	Config *config.Config
	Env    proc.Env
	// Binary is agentsh. BashHook is the file that a bash reads, and BashEnv that as a value of BASH_ENV.
	Binary, BashHook, BashEnv string
}

// folder holds the link that the drop-ins call, and a receipt for each agent. Only `setup` makes it.
func (s Set) folder() string { return filepath.Join(s.Dirs.State, "drop-ins") }

// link stays when the binary moves, so no update changes a drop-in. Codex would ask for trust again.
func (s Set) link() string { return filepath.Join(s.folder(), "agentsh") }

// words returns the command up to the agent's name. An agent from the desktop
// lacks the person's variables, so it brings those that choose other folders.
func (s Set) words() []string {
	usual := places.Locate(proc.EnvOf("HOME=" + s.Dirs.Home))
	var words []string
	if s.Dirs.State != usual.State {
		words = append(words, "XDG_STATE_HOME="+filepath.Dir(s.Dirs.State))
	}
	if s.Config.Dir != usual.Config {
		words = append(words, "XDG_CONFIG_HOME="+filepath.Dir(s.Config.Dir))
	}
	if len(words) > 0 {
		words = append([]string{"/usr/bin/env"}, words...)
	}
	return append(words, s.link(), "event")
}

// LineEnd keeps the agent going if agentsh is deleted or crashes: several block a tool whose hook fails.
const LineEnd = " >/dev/null 2>&1 || true"

// LineStart is what stands before the agent's name in the line of a hook.
func (s Set) LineStart() string { return cmdline.Quote(s.words()) + " " }

func (s Set) line(m *rules.Module) string {
	return s.LineStart() + cmdline.Quote([]string{m.Name}) + LineEnd
}

// IsLine reports whether a shell has been started only to run a hook of ours.
func (s Set) IsLine(text string) bool {
	rest, ends := strings.CutSuffix(text, LineEnd)
	if !ends {
		return false
	}
	agent, starts := strings.CutPrefix(rest, s.LineStart())
	return starts && s.Config.Catalog.Find(agent) != nil
}

// isAnyLine also knows the line of an installation with other folders.
func isAnyLine(text string) bool {
	return strings.Contains(text, "/drop-ins/agentsh") && strings.HasSuffix(text, LineEnd)
}

// reachesBash is false if the person has turned that off for the agent.
func (s Set) reachesBash(m *rules.Module) bool { return s.Config.For(m.Name).Reach }

// BringShellHook makes the agent's bash read the shell hook, if the agent has not inherited the way to it,
// as from the desktop. It is for the hook at a session's start.
func (s Set) BringShellHook(m *rules.Module) {
	path, inherited := s.Env.Get(m.Hooks.EnvFile), s.Env.Get("BASH_ENV")
	var line string
	switch hook := cmdline.Quote([]string{s.BashHook}); {
	case !filepath.IsAbs(path), !s.reachesBash(m), strings.HasSuffix(inherited, "/agentsh/hook.bash"):
		return
	case m.Hooks.RunsEnvFile:
		const isUnreachedBash = `[ -n "${BASH_VERSION-}" ] && [ "${AGENTSH_SHELL_PID-}" != "$$" ]`
		line = "if " + isUnreachedBash + " && [ -r " + hook + " ]; then . " + hook + "; fi"
	case inherited == "":
		line = "export BASH_ENV=" + cmdline.Quote([]string{s.BashEnv})
	default:
		return // the person's own stays
	}
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}
