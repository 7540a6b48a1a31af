// Package bash renders the scripts for bash 3.2 and later.
package bash

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/bourne"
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

var dialect = bourne.Dialect{Name: "bash", Head: "__agentsh_status=$?\n"}

// options are what an agent's shell gets: "-" turns one on and "+" off. Those
// with an o belong to set, and the rest to shopt.
var options = []string{
	"+o noclobber", "+o histexpand", "+s failglob", "+s nullglob", "+s cdspell", "+s cdable_vars", "-s interactive_comments",
}

// Shell is bash.
type Shell struct{ bourne.Base }

// Name returns "bash".
func (Shell) Name() string { return dialect.Name }

// Person renders a person's script.
func (Shell) Person(p *profile.Person) string { return dialect.Person(p) }

// Hook renders the hook.
func (Shell) Hook(h *profile.Hook) string { return dialect.Hook(h, hook) }

// Agent renders an agent's script.
func (Shell) Agent(a *profile.Agent) string {
	shared := dialect.AgentValues(a)
	values := func(name string) string {
		switch name {
		case "OPTIONS":
			return bourne.Words(slices.DeleteFunc(slices.Clone(options), func(option string) bool { return a.KeepsOption(option[3:]) }))
		case "DROP_LINE":
			return bourne.Quote(" " + strings.Join(a.Drop, " ") + " ")
		case "PROMPT":
			return bourne.Quote(a.Prompt)
		case "PROMPT_IS_LITERAL":
			// Anything else reaches PS1 through a variable, which bash expands only once.
			if strings.ContainsAny(strings.ReplaceAll(a.Prompt, "$ ", ""), "$`\\!") {
				return "''"
			}
			return "'yes'"
		}
		return shared(name)
	}
	own := []string{agent}
	if a.PlainPrompt {
		own = append(own, prompt)
	}
	return dialect.Agent(start, bourne.Functions(values, own...))
}
