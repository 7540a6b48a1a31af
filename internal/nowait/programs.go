// Package nowait keeps an agent's commands from waiting for a person, and never answers
// for one: full-screen programs, editors, password dialogs, and a line's input.
package nowait

import (
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// Cure is how a program is run so that it does not wait for a person. The zero
// Cure runs it as it was typed.
type Cure struct {
	// Before are arguments to put before the typed ones.
	Before []string
	// Piped runs it with its stdout on a pipe, where it asks nothing.
	Piped bool
	// Instead, if not empty, says what to run in the place of a program that needs a screen and keys.
	Instead string
	// TakesKeys: it also reads its keys from a pipe or a file.
	TakesKeys bool
	// Terminal gives it the terminal for stdin, which it does not read.
	Terminal bool
}

// IsZero reports whether the program runs as it was typed.
func (c Cure) IsZero() bool {
	return c.Before == nil && !c.Piped && c.Instead == "" && !c.Terminal
}

// program is a row of the table. Each gets a shim if it is installed.
type program struct {
	names string
	cure  func(args []string) Cure
}

func programs() []program {
	return []program{
		{"sudo", sudoNeverAsks},
		{"less more patch", piped},
		{"stty", setsTerminal},
		{"vi vim nvim view vimdiff", vi},
		{"emacs", emacs},
		{"nano pico micro hx joe mcedit", fullScreen(editInstead, "h", "V", "-version", "health", "grammar")},
		{"watch", fullScreen("run the command once, or in a loop with sleep", "-h", "-v", "-g", "chgexit", "-q", "equexit")},
		{"top", fullScreen("use `top -b -n 1` (on macOS, `top -l 1`) or `ps aux`", "b", "l", "batch-mode", "h", "V", "-v")},
		{"htop btop", fullScreen("use `top -b -n 1` or `ps aux`", "h", "V", "v", "n", "max-iterations")},
		{"lazygit gitui tig", fullScreen("use git itself", "h", "v", "V")},
		{"ncdu", fullScreen("use `du -sh *`", "h", "v", "V", "o", "O")},
		{"ranger mc nnn", fullScreen("use ls and find", "h", "V")},
	}
}

// Programs returns the names in the table.
func Programs() (list []string) {
	for _, row := range programs() {
		list = append(list, strings.Fields(row.names)...)
	}
	return list
}

// CureFor returns the Cure for a command.
func CureFor(c cmdline.Command) Cure {
	name := c.Program()
	for _, row := range programs() {
		if strings.Contains(row.names, name) && slices.Contains(strings.Fields(row.names), name) {
			return row.cure(c.Args())
		}
	}
	return Cure{}
}

// sudoNeverAsks adds -n, so that sudo fails where it would wait for a password.
// It leaves alone a call that has another source for one, or that -n would break.
func sudoNeverAsks(args []string) Cure {
	options := cmdline.LauncherOptions(cmdline.Command{Argv: append([]string{"sudo"}, args...)})
	hasAnswer := options.Has("n", "non-interactive", "S", "stdin", "A", "askpass")
	asksNothing := options.Has("h", "help", "V", "version", "K", "remove-timestamp") || slices.Equal(args, []string{"-k"})
	if len(args) == 0 || hasAnswer || asksNothing {
		return Cure{}
	}
	return Cure{Before: []string{"-n"}}
}

// With no terminal for its output, a pager copies its input, and patch takes its cautious defaults.
func piped([]string) Cure { return Cure{Piped: true} }

func setsTerminal([]string) Cure { return Cure{Terminal: true} }

// fullScreen returns the row's function for a program that needs a person, unless it has one of the batch options.
func fullScreen(instead string, batch ...string) func([]string) Cure {
	return func(args []string) Cure {
		hasWord := slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(batch, arg) })
		if hasWord || (cmdline.Syntax{}).Parse(args).Has(append(batch, "help", "version")...) {
			return Cure{}
		}
		return Cure{Instead: instead}
	}
}

const editInstead = "change the file with sed, a patch or a redirection"

func vi(args []string) Cure {
	for i, arg := range args {
		commands := strings.HasPrefix(arg, "+") || i > 0 && (args[i-1] == "-c" || args[i-1] == "--cmd")
		// A command that quits ends it too.
		if commands && strings.ContainsAny(arg, "qx") {
			return Cure{}
		}
	}
	batch := strings.Fields("e E s S g h -l -L -v headless embed api-info remote serverlist")
	cure := fullScreen(editInstead+", or run ex commands with `vim -es`", batch...)(args)
	cure.TakesKeys = cure.Instead != "" && !slices.Contains(args, "-")
	return cure
}

// With a screen, emacs opens a window, which the person can use.
func emacs(args []string) Cure {
	if profile.HasScreen(os.LookupEnv) && !slices.Contains(args, "-nw") && !slices.Contains(args, "--no-window-system") {
		return Cure{}
	}
	batch := strings.Fields("batch -batch script -script -x daemon bg-daemon fg-daemon -version kill")
	return fullScreen(editInstead+", or use `emacs --batch`", batch...)(args)
}
