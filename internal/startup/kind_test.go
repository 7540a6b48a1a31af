package startup

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestKindOf(t *testing.T) {
	for name, c := range map[string]struct {
		shell Facts
		want  Kind
	}{
		"a person's terminal":                 {Facts{ReadsStdin: true}, Persons},
		"a person's bash -c":                  {Facts{Caught: true, HasCommand: true}, Persons},
		"a person's script":                   {Facts{Caught: true, HasFile: true}, PersonsScript},
		"an agent's bash -c":                  {Facts{IsAgent: true, Caught: true, HasCommand: true}, Command},
		"an agent's bash -ic":                 {Facts{IsAgent: true, Interactive: true, HasCommand: true}, Command},
		"an agent's terminal":                 {Facts{IsAgent: true, ReadsStdin: true}, Terminal},
		"pwsh -NoExit -Command":               {Facts{IsAgent: true, AlwaysReadsRC: true, Interactive: true, HasCommand: true}, Terminal},
		"a shell that its harness feeds":      {Facts{IsAgent: true, Caught: true, ReadsStdin: true, ByHarness: true}, Command},
		"curl | bash":                         {Facts{IsAgent: true, Caught: true, ReadsStdin: true}, Script},
		"an agent's script":                   {Facts{IsAgent: true, Caught: true, HasFile: true}, Script},
		"a script that sources the rc file":   {Facts{IsAgent: true, HasFile: true}, Terminal},
		"a harness's hook":                    {Facts{IsAgent: true, Caught: true, HasCommand: true, OnErrand: true}, Errand},
		"a harness's supervisor":              {Facts{IsAgent: true, Caught: true, HasCommand: true, Supervises: true}, Supervisor},
		"a snapshot":                          {Facts{IsAgent: true, Caught: true, HasCommand: true, Login: true, TakesSnapshot: true}, Snapshot},
		"make's shell":                        {Facts{IsAgent: true, Caught: true, HasCommand: true, InAgentsShell: true}, Nested},
		"bash -lc in an agent's command":      {Facts{IsAgent: true, Caught: true, HasCommand: true, InAgentsShell: true, Login: true}, NestedLogin},
		"agentsh off in an agent's command":   {Facts{HasCommand: true, WasAgents: true}, TurnedOff},
		"agentsh off at a misjudged terminal": {Facts{ReadsStdin: true, WasAgents: true}, Persons},
	} {
		scratch.Equal(t, name, KindOf(c.shell), c.want)
	}
}
