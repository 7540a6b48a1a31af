package cmdline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// isOpenJob reports whether a statement goes to the background with the shell's stdout or stderr.
// Only its own redirections count: in `cd dir && server >log 2>&1 &`, a subshell keeps both.
func isOpenJob(s *syntax.Stmt) bool {
	if !s.Background && !s.Disown {
		return false
	}
	isShells := map[string]bool{"1": true, "2": true}
	for _, r := range s.Redirs {
		descriptor := "1"
		if r.N != nil {
			descriptor = r.N.Value
		}
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob:
			isShells[descriptor] = !isFile(r.Word)
		case syntax.RdrAll, syntax.AppAll:
			isShells["1"] = !isFile(r.Word)
			isShells["2"] = isShells["1"]
		case syntax.DplOut:
			isShells[descriptor] = isShells[r.Word.Lit()]
		}
	}
	return isShells["1"] || isShells["2"]
}

// isFile is false for a target that may lead back to the shell's own output, such as /dev/stderr or >(tee log).
func isFile(target *syntax.Word) bool {
	_, isProcess := target.Parts[0].(*syntax.ProcSubst)
	return !isProcess && (target.Lit() == "/dev/null" || !strings.HasPrefix(target.Lit(), "/dev/"))
}

// MayLoseExitTrap reports whether the shell may end without the EXIT trap that it had before the line.
func (l Line) MayLoseExitTrap() bool {
	commands, whole := l.Commands()
	return !whole || slices.ContainsFunc(commands, mayLoseExitTrap)
}

func mayLoseExitTrap(c Command) bool {
	for len(c.Argv) > 1 && isAmong(c.Argv[0], "builtin command") {
		c = c.With(c.Args()...)
	}
	_, isSourced := c.Sourced()
	switch name := c.Argv[0]; {
	case name == "kill":
		// A fatal signal ends zsh without the trap.
		return slices.ContainsFunc(c.Args(), func(arg string) bool { return arg == "0" || arg == ownPID })
	case c.InSubshell:
		return false
	case name == "exec":
		return len(c.Argv) > 1
	}
	return c.Argv[0] == "trap" || isSourced || !IsKnown(c.Argv[0])
}
