package startup

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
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

func TestALauncherThatNoListHasSpellsOutItsCommand(t *testing.T) {
	c := cmdline.Command{Argv: []string{"rm", "-rf", "a"}}
	for line, want := range map[string]bool{"retry 3 rm -rf a": true, "retry 3 /bin/rm -rf a": true, "make clean": false, "git submodule foreach rm -rf a": false} {
		args := strings.Fields(line)
		scratch.Equal(t, line, spellsOut(&proc.Process{Name: args[0], Args: args}, c), want)
	}
}
