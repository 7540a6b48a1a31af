// Package zsh is the shell zsh, 5.8 and later.
package zsh

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed hook.zsh
	hook string
	//go:embed agent.zsh
	agent string
	//go:embed startup.zsh
	startup string
	//go:embed prompt.zsh
	prompt string
	//go:embed completion.zsh
	completion string
)

// start is the frame of an agent's script. eval parses all of its text at once,
// under the user's aliases and options. So the functions come as a string, to be
// parsed when those are off.
const start = `function {
\builtin emulate -L zsh +o aliases
\builtin eval '@FUNCTIONS@'
}
\builtin typeset -g __agentsh_state="agent $$" __agentsh_skip_rc=@SKIP_RC@
\builtin export AGENTSH_SHELL_PID="$$"
__agentsh_note_environment
__agentsh_await_snapshot
__agentsh_start ''
`

// options are what an agent's shell gets.
var options = []string{
	"no_correct", "no_correct_all", "no_bang_hist", "no_nomatch", "no_null_glob", "no_csh_null_glob", "no_bad_pattern",
	"no_equals", "no_cdable_vars", "no_rm_star_wait", "rm_star_silent", "clobber", "interactive_comments",
}

// Shell is zsh.
type Shell struct{ bourne.Base }

// Variables are declared because a plugin manager runs scripts inside a function,
// where warn_create_global would complain.
func dialect() bourne.Dialect {
	return bourne.NewDialect("zsh", `\builtin typeset -g `, func(command string) string {
		return "{ " + command + "; } always { TRY_BLOCK_ERROR=0; } 2>/dev/null || \\builtin true\n"
	})
}

// Name returns "zsh".
func (Shell) Name() string { return "zsh" }

// Exports renders changes to the environment.
func (Shell) Exports(c profile.Changes) string { return dialect().Exports(c) }

// Person renders a person's script.
func (Shell) Person(p *profile.Person) string { return dialect().Person(p) }

// Hook renders the hook.
func (Shell) Hook(h *profile.Hook) string { return dialect().Hook(h, hook) }

// Agent renders an agent's script.
func (Shell) Agent(a *profile.Agent) string {
	d := dialect()
	v := d.AgentValues(a)
	v["OPTIONS"] = strings.Join(slices.DeleteFunc(slices.Clone(options), a.KeepsOption), " ")
	v["DROP_LINE"] = d.Quote(" " + strings.Join(a.Drop, " ") + " ")
	v["PROMPT"] = d.Quote(strings.ReplaceAll(a.Prompt, "%", "%%"))
	define := func(functions string) string {
		v["FUNCTIONS"] = strings.ReplaceAll(functions, "'", `'\''`)
		return v.Render(start)
	}
	return d.Agent(a, v, define, agent, script.Either(a.Brief, bourne.Brief, startup), script.If(a.PlainPrompt, prompt))
}

// Starts returns the ways in which agents start zsh.
func (Shell) Starts(binary string) []script.Start {
	return bourne.Starts(binary, `"${ZDOTDIR:-$HOME}/.zshrc"`)
}

// Completion renders the completions.
func (Shell) Completion(commands []script.Command) string {
	action := func(w script.Word) string {
		if w.Choices != nil {
			return ":" + w.Name + ":(" + strings.Join(w.Choices, " ") + ")"
		}
		return ":" + w.Name + ":_files"
	}
	var names, table []string
	for _, command := range commands {
		names = append(names, bourne.Quote(command.Name+":"+command.Help))
		add := func(spec string) { table = append(table, bourne.Quote(command.Name+" "+spec)) }
		add("--help[Show help.]")
		for _, flag := range command.Flags {
			if flag.Switch {
				add("--" + flag.Name + "[" + flag.Help + "]")
			} else {
				add("--" + flag.Name + "=[" + flag.Help + "]" + action(flag))
			}
		}
		for _, argument := range command.Arguments {
			if argument.Rest {
				add("*:: :_normal")
			} else {
				add(action(argument))
			}
		}
	}
	return script.Values{"COMMANDS": strings.Join(names, "\n    "), "TABLE": strings.Join(table, "\n    ")}.Fill(completion)
}
