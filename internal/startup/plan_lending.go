package startup

import (
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// Models write bash scripts, whatever runs them. This is the cure for what that does to a zsh.

// restartToLend returns a script that starts the shell again for a command that borrows its
// special names, or "". That must come before the user's files, which would otherwise run twice.
func restartToLend(kind Kind, f *Facts, line cmdline.Line) string {
	lender, lends := f.Shell.(shells.NameLender)
	if !lends || kind != Command || !f.HasCommand || f.At != TopBlock {
		return ""
	}
	borrowed := borrowedNames(lender.SpecialNames(), f.Agent, line)
	if len(borrowed) == 0 {
		return ""
	}
	return lender.RestartLending(f.Process, borrowed)
}

// borrowedNames returns the shell's special variables that a line takes for ordinary ones.
func borrowedNames(special []string, id profile.Identity, line cmdline.Line) (borrowed []string) {
	for _, name := range special {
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
