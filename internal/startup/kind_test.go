package startup

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestKindOf(t *testing.T) {
	for name, c := range map[string]struct {
		shell Traits
		want  Kind
	}{
		"a person's terminal":                 {Traits{ReadsStdin: true}, Persons},
		"a person's bash -c":                  {Traits{Caught: true, HasCommand: true}, Persons},
		"a person's script":                   {Traits{Caught: true, HasFile: true}, PersonsScript},
		"an agent's bash -c":                  {Traits{IsAgent: true, Caught: true, HasCommand: true}, Command},
		"an agent's bash -ic":                 {Traits{IsAgent: true, Interactive: true, HasCommand: true}, Command},
		"an agent's terminal":                 {Traits{IsAgent: true, ReadsStdin: true}, Terminal},
		"pwsh -NoExit -Command":               {Traits{IsAgent: true, AlwaysReadsRC: true, Interactive: true, HasCommand: true}, Terminal},
		"a shell that its harness feeds":      {Traits{IsAgent: true, Caught: true, ReadsStdin: true, ByHarness: true}, Command},
		"curl | bash":                         {Traits{IsAgent: true, Caught: true, ReadsStdin: true}, Script},
		"an agent's script":                   {Traits{IsAgent: true, Caught: true, HasFile: true}, Script},
		"a script that sources the rc file":   {Traits{IsAgent: true, HasFile: true}, Terminal},
		"a harness's hook":                    {Traits{IsAgent: true, Caught: true, HasCommand: true, OnErrand: true}, Errand},
		"a harness's supervisor":              {Traits{IsAgent: true, Caught: true, HasCommand: true, Supervises: true}, Supervisor},
		"a snapshot":                          {Traits{IsAgent: true, Caught: true, HasCommand: true, Login: true, TakesSnapshot: true}, Snapshot},
		"make's shell":                        {Traits{IsAgent: true, Caught: true, HasCommand: true, InAgentsShell: true}, Nested},
		"bash -lc in an agent's command":      {Traits{IsAgent: true, Caught: true, HasCommand: true, InAgentsShell: true, Login: true}, NestedLogin},
		"agentsh off in an agent's command":   {Traits{HasCommand: true, WasAgents: true}, TurnedOff},
		"agentsh off at a misjudged terminal": {Traits{ReadsStdin: true, WasAgents: true}, Persons},
	} {
		scratch.Equal(t, name, KindOf(c.shell), c.want)
	}
}
