package nowait

import (
	"cmp"
	"os"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// Helpers are the programs that an agent's variables name in the place of a person's.
type Helpers struct {
	*detect.Detector
	Config *config.Config
}

// Page is PAGER under `agentsh run`, where the agent's own interface shares the variable.
func (s Helpers) Page(args []string) error {
	if s.OnPersonsTerminal() {
		return s.openForPerson(args, "less", "PAGER")
	}
	return launch.RunLine("cat", args, os.Environ())
}

// openForPerson runs the program that the person has in one of the variables, in their own environment.
func (s Helpers) openForPerson(args []string, fallback string, variables ...string) error {
	changes := profile.PersonsEnv(s.Config, s.Named(""), s.World.Env, nil)
	env, line := changes.Over(s.World.Env), ""
	for _, name := range variables {
		if !profile.IsHelper(env.Get(name)) {
			line = cmp.Or(line, env.Get(name))
		}
	}
	return launch.RunLine(cmp.Or(line, fallback), args, changes.Apply(os.Environ()))
}
