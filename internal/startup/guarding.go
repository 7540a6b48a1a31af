package startup

import (
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// guarding is what an agent's shell needs of the guard.
type guarding struct {
	shims string
	// ruled are the programs that the user has rules for, and judged those that get a function.
	ruled, judged []string
}

// guardFor makes the shims, which lead to binary. The line may enter another project, whose
// programs need theirs by then, as do those in the folders that are coming onto PATH. The error
// is what is wrong with a project file or a pack.
func (s *Session) guardFor(id profile.Identity, binary string, line cmdline.Line, coming ...string) (guarding, error) {
	p := policy.For(id.Module.Name, s.Config, s.Dirs)
	var commands []cmdline.Command
	mayChangePath := line.Mentions("activate", "nvm ", "PATH")
	if mayChangePath || line.Mentions("cd", "pushd") {
		commands = line.WithGuesses().Unwrapped()
	}
	lists, problems := p.In(append(cmdline.Folders(commands), line.Dir)...)
	g := guarding{ruled: p.Programs(p.Guard), judged: lists.Denied()}
	// A function makes `command -v` find a program that is not there, so those of a
	// named pack get one only if the line may put them before the shims.
	for _, program := range p.Programs(lists) {
		isOnLine := slices.ContainsFunc(commands, func(c cmdline.Command) bool { return c.Argv[0] == program })
		if mayChangePath && isOnLine && !slices.Contains(g.judged, program) {
			g.judged = append(g.judged, program)
		}
	}
	wish := shimmed(p, s.Config.AnyGuard().With(lists))
	if wish.Optional != nil {
		wish.ForThisLine = policy.InterpretersFor(line)
	}
	g.shims = s.Hooks().Shims(binary, wish, coming...)
	return g, problems
}
