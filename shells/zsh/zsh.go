// Package zsh renders the scripts for zsh 5.8 and later.
package zsh

import (
	_ "embed"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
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
func dialect() *bourne.Dialect {
	return &bourne.Dialect{
		Name:  "zsh",
		Head:  `\builtin typeset -g __agentsh_status="$?" __agentsh_state __agentsh_sourced __agentsh_checked` + "\n",
		Start: start, Quoted: true, Functions: agent, Prompt: prompt, Filter: hook,
	}
}

// options are what an agent's shell gets.
var options = []string{
	"no_correct", "no_correct_all", "no_bang_hist", "no_nomatch", "no_null_glob", "no_csh_null_glob", "no_bad_pattern",
	"no_equals", "no_cdable_vars", "no_rm_star_wait", "rm_star_silent", "clobber", "interactive_comments",
}

// Shell is zsh.
type Shell struct{ bourne.Base }

// Name returns "zsh".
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
			for _, option := range options {
				if !a.KeepsOption(option) {
					b.Code(" ", option)
				}
			}
		case "PROMPT":
			b.Text(strings.ReplaceAll(a.Prompt, "%", "%%"))
		default:
			return false
		}
		return true
	})
}
