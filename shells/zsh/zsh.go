// Package zsh is the shell zsh, 5.8 and later.
package zsh

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed hook.zsh
	hook string
	//go:embed bare.zsh
	bare string
	//go:embed core.zsh
	core string
	//go:embed note.zsh
	note string
	//go:embed agent.zsh
	agent string
	//go:embed input.zsh
	input string
	//go:embed startup.zsh
	startup string
	//go:embed zshenv.zsh
	zshenv string
	//go:embed record.zsh
	record string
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
((!@REPLAYS@)) || __agentsh_await_snapshot
__agentsh_start ''
`

// options are what an agent's shell gets.
var options = []string{
	"no_correct", "no_correct_all", "no_bang_hist", "no_nomatch", "no_bad_pattern",
	"no_equals", "no_cdable_vars", "no_rm_star_wait", "rm_star_silent", "clobber", "interactive_comments",
}

// defaults are the other options that change what a command line means.
var defaults = strings.Fields(`
	no_null_glob no_csh_null_glob no_auto_cd no_auto_pushd no_chase_dots no_chase_links no_posix_cd no_pushd_ignore_dups no_pushd_minus no_pushd_to_home
	bare_glob_qual no_brace_ccl case_glob case_match no_extended_glob glob no_glob_assign no_glob_dots no_glob_star_short no_glob_subst
	no_ignore_braces no_ignore_close_braces no_ksh_glob no_magic_equal_subst no_mark_dirs no_numeric_glob_sort no_rc_expand_param no_sh_glob
	no_path_dirs no_rc_quotes short_loops no_auto_resume no_print_exit_value multios no_c_bases no_c_precedences no_octal_zeroes no_force_float
	no_bash_rematch no_rematch_pcre no_bsd_echo no_csh_junkie_loops no_csh_junkie_quotes no_csh_nullcmd no_ksh_arrays no_ksh_zero_subscript
	no_posix_builtins no_posix_identifiers no_posix_strings no_sh_file_expansion no_sh_nullcmd no_sh_word_split no_warn_create_global`)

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
func (Shell) Hook(h *profile.Hook) string {
	return dialect().Hook(h, bourne.HookParts{Opening: hook, WhenToNote: note, IsLogin: "[[ -o login ]]", RCFile: rcFile})
}

// Agent renders an agent's script.
func (Shell) Agent(a *profile.Agent) string {
	d := dialect()
	v := d.AgentValues(a)
	for name, list := range map[string][]string{"OPTIONS": options, "DEFAULTS": defaults} {
		v[name] = strings.Join(slices.DeleteFunc(slices.Clone(list), a.KeepsOption), " ")
	}
	if a.IsBare {
		return d.Bare(a, v, core+bare)
	}
	v["QUIET_LOGIN"], v["ELSEWHERE"] = script.Flag(a.Arrival.QuietLogin), bourne.Elsewhere(a.Arrival)
	v["NO_BANG"] = script.Flag(!a.KeepsOption("bang_hist"))
	v["DROP_LINE"] = d.Quote(" " + strings.Join(a.Dropped(), " ") + " ")
	v["PROMPT"] = d.Quote(strings.ReplaceAll(a.Prompt, "%", "%%"))
	arrivesAfterZshenv := a.ReadsNoRC && (a.Arrival.Returns || a.Arrival.QuietFile != "")
	frame := func(functions string) []string {
		before, after, _ := strings.Cut(start, "@FUNCTIONS@")
		quoted := strings.ReplaceAll(functions, "'", `'\''`)
		return []string{v.Render(before), quoted, v.Render(after), script.If(arrivesAfterZshenv, "__agentsh_await_command\n")}
	}
	always := agent + script.If(arrivesAfterZshenv, zshenv)
	return d.Agent(a, v, frame, bourne.Parts{Core: core, Always: always, Input: input, Startup: startup, Record: record, Prompt: prompt}, !a.ReadsNoRC)
}

// AskForRelay renders the call that starts a relay.
func (Shell) AskForRelay(binary string) string { return dialect().AskForRelay(binary) }

// UseRelay renders the answer to it. The top block of .zshenv comes before any trap of the
// user's. A plugin manager loads the hook later, in a function, with which the trap would end.
func (Shell) UseRelay(r profile.Relay) string {
	return dialect().UseRelay(r, `[[ ${ZSH_EVAL_CONTEXT-} != *func* ]]`)
}

// LeadAfterFiles uses a trap, since a login file has no blocks.
func (Shell) LeadAfterFiles() string {
	const lead = `[[ ${PATH-} == "$AGENTSH_SHIMS":* ]] || PATH=$AGENTSH_SHIMS:${PATH-}`
	return `\builtin trap '[[ $ZSH_EVAL_CONTEXT == *file* ]] || { \builtin trap - DEBUG; ` + lead + "; }' DEBUG\n"
}

// Starts returns the ways in which agents start zsh.
func (Shell) Starts(binary string) []script.Start {
	return bourne.Starts(binary, rcFile)
}

// Completion renders the completions.
func (Shell) Completion(commands []script.Command) string {
	action := func(w script.Word) string {
		if w.IsMoment {
			return ":" + w.Name + ":{compadd -V moments -- $(command agentsh moments 2>/dev/null); _files}"
		}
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
			} else if argument.Name == "paths" {
				add("*" + action(argument))
			} else {
				add(action(argument))
			}
		}
	}
	return script.Values{"COMMANDS": strings.Join(names, "\n    "), "TABLE": strings.Join(table, "\n    ")}.Fill(completion)
}
