package guard

import (
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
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
	// Unset is a variable of an agent's shell that must not apply to it.
	Unset string
}

// IsZero reports whether the program runs as it was typed.
func (c Cure) IsZero() bool {
	return c.Before == nil && !c.Piped && c.Instead+c.Unset == "" && !c.Terminal
}

// CureFor returns the Cure for a command.
func CureFor(name string, args []string) Cure {
	if waits := find(name).waits; waits != nil {
		return waits(args)
	}
	return Cure{}
}

// sudoNeverAsks adds -n, so that sudo fails where it would wait for a password.
// It leaves alone a call that has another source for one, or that -n would break.
func sudoNeverAsks(args []string) Cure {
	if len(args) == 0 || sudoSyntax.parse(args).has("n", "non-interactive", "S", "stdin", "A", "askpass",
		"h", "help", "V", "version", "K", "remove-timestamp") || slices.Equal(args, []string{"-k"}) {
		return Cure{}
	}
	return Cure{Before: []string{"-n"}}
}

// With no terminal for its output, a pager copies its input, and patch takes its cautious defaults.
func piped([]string) Cure { return Cure{Piped: true} }

func setsTerminal([]string) Cure { return Cure{Terminal: true} }

// Running corepack by name is the agent's yes to a download.
func corepack([]string) Cure { return Cure{Unset: profile.CorepackVariable} }

// fullScreen returns the row's function for a program that needs a person, unless it has one of the batch options.
func fullScreen(instead string, batch ...string) func([]string) Cure {
	return func(args []string) Cure {
		if (syntax{}).parse(args).has(append(batch, "help", "version")...) || slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(batch, arg) }) {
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
	cure := fullScreen(editInstead+", or run ex commands with `vim -es`", "e", "E", "s", "S", "g", "h", "-l", "-L", "-v", "headless", "embed", "api-info", "remote", "serverlist")(args)
	cure.TakesKeys = cure.Instead != "" && !slices.Contains(args, "-")
	return cure
}

// With a screen, emacs opens a window, which the person can use.
func emacs(args []string) Cure {
	if profile.HasScreen(os.LookupEnv) && !slices.Contains(args, "-nw") && !slices.Contains(args, "--no-window-system") {
		return Cure{}
	}
	return fullScreen(editInstead+", or use `emacs --batch`", "batch", "-batch", "script", "-script", "-x", "daemon", "bg-daemon", "fg-daemon", "-version", "kill")(args)
}
