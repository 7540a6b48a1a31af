package nowait

import (
	"maps"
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
	if isSwitchedOn(c.Args(), "--tty") || composeMakesTerminal(c) {
		return true
	}
	letters := ""
	for _, arg := range c.Args() {
		if isCluster(arg) {
			letters += arg[1:]
		}
	}
	isInteractive := strings.Contains(letters, "i") || slices.Contains(c.Args(), "--interactive") || c.Program() == "ssh"
	return isInteractive && strings.Contains(letters, "t")
}

// composeMakesTerminal is true of compose's exec and run, which act as with -it unless they are told not to.
func composeMakesTerminal(c cmdline.Command) bool {
	inner, isInContainer := cmdline.InContainer(c)
	own := c.Argv[:len(c.Argv)-len(inner.Argv)]
	isCompose := strings.HasSuffix(c.Program(), "-compose") || slices.Contains(own, "compose")
	declines := func(arg string) bool {
		return strings.EqualFold(arg, "--no-tty") || (isCluster(arg) && strings.Contains(arg, "T"))
	}
	return isInContainer && isCompose && !slices.ContainsFunc(own, declines)
}

// isCluster is true of -t and -dit, and not of a longer word such as -timeout.
func isCluster(arg string) bool {
	const mostLetters = 4
	return cmdline.IsOption(arg) && !strings.HasPrefix(arg, "--") && len(arg) <= 1+mostLetters
}

// watches reports whether a command is to go on until it is stopped.
func watches(c cmdline.Command) bool { return isSwitchedOn(c.Args(), "--watch") }

// isSwitchedOn reports whether an option that starts so, such as --watchAll, is given, and at last not as false.
func isSwitchedOn(args []string, start string) bool {
	isOn := map[string]bool{}
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		// jest's --watchman only says how it finds files.
		if strings.HasPrefix(name, start) && name != "--watchman" {
			isOn[name] = value != "false"
		}
	}
	return slices.Contains(slices.Collect(maps.Values(isOn)), true)
}

// hasWatcher reports whether a package's script watches. Its last command gets the arguments of the line too.
func hasWatcher(script string, more []string) bool {
	commands := cmdline.Line{Text: script}.Unwrapped()
	if len(commands) == 0 {
		return false
	}
	last := len(commands) - 1
	return slices.ContainsFunc(commands[:last], watches) ||
		isSwitchedOn(slices.Concat(commands[last].Args(), more), "--watch")
}
