package nowait

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
)

// A closed stdin makes `docker exec -it` fail, and ends many a watcher at once. These are the ways
// in which a command says that it wants the terminal.

// needsTerminal reports whether a command's options ask for one.
func needsTerminal(c cmdline.Command) bool {
	if c.OnlyReads() {
		return false // the i and the t of `ls -lit` mean something else
	}
	letters := ""
	for _, arg := range c.Args() {
		if isSwitchedOn(arg, "--tty") {
			return true
		}
		if isCluster(arg) {
			letters += arg[1:]
		}
	}
	isInteractive := strings.Contains(letters, "i") || slices.Contains(c.Args(), "--interactive") || c.Program() == "ssh"
	return isInteractive && strings.Contains(letters, "t")
}

// isCluster is true of -t and -dit, and not of a longer word such as -timeout.
func isCluster(arg string) bool {
	const mostLetters = 4
	return cmdline.IsOption(arg) && !strings.HasPrefix(arg, "--") && len(arg) <= 1+mostLetters
}

// watches reports whether a command is to go on until it is stopped.
func watches(c cmdline.Command) bool {
	return slices.ContainsFunc(c.Args(), func(arg string) bool { return isSwitchedOn(arg, "--watch") })
}

// isSwitchedOn is true of an option that starts so, such as --watchAll, unless it is given as false.
func isSwitchedOn(arg, start string) bool {
	return strings.HasPrefix(arg, start) && !strings.HasSuffix(arg, "=false")
}

func hasWatcher(script string) bool {
	return slices.ContainsFunc(cmdline.Line{Text: script}.Unwrapped(), watches)
}
