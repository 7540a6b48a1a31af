package startup

import (
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// Models write bash scripts, whatever runs them. This is the cure for what that does to a zsh.

// borrowedNames returns the shell's special variables that a line takes for ordinary ones.
func (s *start) borrowedNames(id profile.Identity, line cmdline.Line) (borrowed []string) {
	lender, lends := s.Shell.(shells.NameLender)
	if !lends {
		return nil
	}
	for _, name := range lender.SpecialNames() {
		if id.Keeps(name) || !line.Mentions(name) {
			continue
		}
		if _, whole := line.Commands(); !whole {
			return nil // the part that cannot be read may mean zsh's own
		}
		// A line that treats it as a list knows what it is.
		if a := line.Assignments(); slices.Contains(a.Words, name) && !slices.Contains(a.Lists, name) {
			borrowed = append(borrowed, name)
		}
	}
	if line.EvaluatesArgument() {
		// Such a wrapper replays and saves zsh's whole state, in which PATH is tied to path.
		return slices.DeleteFunc(borrowed, func(name string) bool { return name == "path" })
	}
	return borrowed
}

// restartToLend returns a script that starts the shell again for such a command, or "".
// That must come before the user's files, which would otherwise run twice.
func (s *start) restartToLend(kind Kind, id profile.Identity) string {
	if kind != Command || !s.invoked.Command || s.At != TopBlock || s.Again != "" {
		return ""
	}
	borrowed := s.borrowedNames(id, s.command())
	if len(borrowed) == 0 {
		return ""
	}
	return s.Shell.(shells.NameLender).RestartLending(s.process, borrowed)
}
