// Package bash renders the scripts for bash 3.2 and later.
package bash

import (
	_ "embed"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed start.bash
	start string
	//go:embed agent.bash
	agent string
	//go:embed prompt.bash
	prompt string
	//go:embed hook.bash
	hook string
)

// A variable would be filled in at every start, since embedded text is no constant.
func dialect() *bourne.Dialect {
	return &bourne.Dialect{Name: "bash", Head: "__agentsh_status=$?\n", Start: start, Functions: agent, Prompt: prompt, Filter: hook}
}

// options are what an agent's shell gets: "-" turns one on and "+" off. Those
// with an o belong to set, and the rest to shopt.
var options = []string{
	"+o noclobber", "+o histexpand", "+s failglob", "+s nullglob", "+s cdspell", "+s cdable_vars", "-s interactive_comments",
}

// Shell is bash.
type Shell struct{ bourne.Base }

// Name returns "bash".
func (Shell) Name() string { return dialect().Name }

// Person renders a person's script.
func (Shell) Person(p *profile.Person) string { return dialect().Person(p) }

// Hook renders the hook.
func (Shell) Hook(h *profile.Hook) string { return dialect().Hook(h) }

// Agent renders an agent's script.
func (Shell) Agent(a *profile.Agent) string {
	return dialect().Agent(a, func(b *script.Builder, name string) bool {
		switch name {
		case "OPTIONS":
			for i, option := range options {
				if !a.KeepsOption(option[len("+o "):]) {
					b.Texts(options[i : i+1])
				}
			}
		case "PROMPT_IS_LITERAL":
			// Anything else reaches PS1 through a variable, which bash expands only once.
			b.Flag(!strings.ContainsAny(strings.ReplaceAll(a.Prompt, "$ ", ""), "$`\\!"))
		default:
			return false
		}
		return true
	})
}
