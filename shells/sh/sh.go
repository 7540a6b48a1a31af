// Package sh is a POSIX sh, such as dash or bash under that name. It has no startup
// file for blocks, and is reached through ENV alone.
package sh

import (
	_ "embed"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed hook.sh
	hook string
	//go:embed agent.sh
	agent string
)

// Shell is sh.
type Shell struct{}

func language() script.Language { return script.Language{Shell: "sh", Quote: quote} }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Name returns "sh".
func (Shell) Name() string { return "sh" }

// Quote returns one word that stands for text.
func (Shell) Quote(text string) string { return quote(text) }

// Exports renders changes to the environment. Behind `command`, a read-only variable does not end the shell.
func (Shell) Exports(c profile.Changes) (text string) {
	for _, name := range c.Unset {
		text += `\command unset ` + name + " 2>/dev/null || :\n"
	}
	for _, v := range c.Set {
		text += `\command export ` + quote(v.Name+"="+v.Value) + " 2>/dev/null || :\n"
	}
	return text
}

// Warning returns a script that prints a message.
func (Shell) Warning(message string, forAgent bool) string {
	return "case $- in " + script.Either(forAgent, "*", "*i*") + `) printf '%s\n' ` + quote(message) + " >&2 ;; esac\n"
}

// Person renders a person's script.
func (s Shell) Person(p *profile.Person) string { return s.Exports(p.Env) }

// Agent renders an agent's script.
func (s Shell) Agent(a *profile.Agent) string {
	v := language().AgentValues(a)
	v["NO_INPUT"] = script.Flag(a.Input.Closed)
	return s.Exports(a.Env.Then(profile.Changes{Set: a.Input.Variables})) + v.Render(agent)
}

// Hook renders the hook.
func (Shell) Hook(h *profile.Hook) string { return language().HookValues(h).Render(hook) }

// Reach returns ENV. Makefiles and servers use that name too, for "production" and
// the like, so it is exported only for those who need it.
func (Shell) Reach(hook string) profile.Reach {
	return profile.Reach{Variable: "ENV", Value: bourne.Unexpanded(hook), Hook: "/agentsh/hook.sh", Earlier: envvar.OwnEnv, Shared: true}
}

// Completion is empty: sh completes nothing.
func (Shell) Completion([]script.Command) string { return "" }

// StartupFiles is empty.
func (Shell) StartupFiles(places.Dirs) []script.File { return nil }

// Reads is empty.
func (Shell) Reads(places.Dirs) (string, []string) { return "", nil }

// Lines is empty.
func (Shell) Lines(script.Block) [][]string { return [][]string{nil} }

// Starts is empty, so doctor starts none.
func (Shell) Starts(string) []script.Start { return nil }
