// Package zsh renders the scripts for zsh 5.8 and later.
package zsh

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/bourne"
)

var (
	//go:embed start.zsh
	start string
	//go:embed agent.zsh
	agent string
	//go:embed prompt.zsh
	prompt string
	//go:embed hook.zsh
	hook string
)

// A plugin manager sources scripts inside a function, where warn_create_global
// would complain of variables that were not declared.
var dialect = bourne.Dialect{
	Name: "zsh",
	Head: `\builtin typeset -g __agentsh_status="$?" __agentsh_state __agentsh_sourced __agentsh_checked` + "\n",
}

// options are what an agent's shell gets.
var options = []string{
	"no_correct", "no_correct_all", "no_bang_hist", "no_nomatch", "no_null_glob", "no_csh_null_glob", "no_bad_pattern",
	"no_equals", "no_cdable_vars", "no_rm_star_wait", "rm_star_silent", "clobber", "interactive_comments",
}

// Shell is zsh.
type Shell struct{ bourne.Base }

// Name returns "zsh".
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
			return bourne.Words(slices.DeleteFunc(slices.Clone(options), a.KeepsOption))
		case "PROMPT":
			return bourne.Quote(strings.ReplaceAll(a.Prompt, "%", "%%"))
		}
		return shared(name)
	}
	own := []string{agent}
	if a.PlainPrompt {
		own = append(own, prompt)
	}
	functions := bourne.Functions(values, own...)
	return dialect.Agent(start, "'"+strings.ReplaceAll(functions, "'", `'\''`)+"'")
}
