package zsh

import (
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/shells/bourne"
)

// SpecialNames returns the read-only twin of $?, and the array that is tied to PATH.
func (Shell) SpecialNames() []string { return []string{"status", "path"} }

// Only a function's local can hide a special variable. The command runs in a second function, since
// its EXIT trap runs as that returns, and must not find the real $path, which it may be about to delete.
const (
	hideNames = `function __agentsh_hide { \builtin local -h NAMES; \builtin unset NAMES; __agentsh_evaluate "$@"; }; `
	runBefore = `function __agentsh_evaluate { 0=$ZSH_ARGZERO; \builtin eval `
	runAfter  = `; }; __agentsh_hide "$@"`
)

// RestartLending wraps the command in those functions.
func (s Shell) RestartLending(p *proc.Process, names []string) string {
	command, isKnown := bourne.CommandOf(p)
	if !isKnown || s.Unwrapped(command) != command {
		return ""
	}
	return dialect().Restart(p, strings.ReplaceAll(hideNames, "NAMES", strings.Join(names, " "))+runBefore+legibly(command)+runAfter)
}

// legibly quotes a command so that the scripts still find its words. It writes no empty pair of quotes for rc_quotes to misread.
func legibly(text string) string {
	parts := strings.Split(text, "'")
	for i, part := range parts {
		if part != "" {
			parts[i] = "'" + part + "'"
		}
	}
	return strings.Join(parts, `\'`)
}

// Unwrapped returns the command that RestartLending has wrapped, and any other as it is.
func (Shell) Unwrapped(command string) string {
	_, rest, _ := strings.Cut(command, runBefore)
	quoted, isWrapped := strings.CutSuffix(rest, runAfter)
	if !isWrapped {
		return command
	}
	if commands, _ := (cmdline.Line{Text: quoted}).Commands(); len(commands) > 0 {
		return commands[0].Argv[0]
	}
	return ""
}
