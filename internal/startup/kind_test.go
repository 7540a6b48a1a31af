package startup

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestKindOf(t *testing.T) {
	for _, c := range []struct {
		name  string
		want  Kind
		shell Traits
	}{
		{"a person's terminal", Persons, Traits{ReadsStdin: true}},
		{"a person's bash -c", Persons, Traits{Caught: true, HasCommand: true}},
		{"a person's script", PersonsScript, Traits{Caught: true, HasFile: true}},
		{"an agent's bash -c", Command, Traits{IsAgent: true, Caught: true, HasCommand: true}},
		{"an agent's bash -ic", Command, Traits{IsAgent: true, Interactive: true, HasCommand: true}},
		{"an agent's terminal", Terminal, Traits{IsAgent: true, ReadsStdin: true}},
		{"pwsh -NoExit -Command", Terminal,
			Traits{IsAgent: true, AlwaysReadsRC: true, Interactive: true, HasCommand: true}},
		{"a shell that its harness feeds", Command,
			Traits{IsAgent: true, Caught: true, ReadsStdin: true, ByHarness: true}},
		{"curl | bash", Script, Traits{IsAgent: true, Caught: true, ReadsStdin: true}},
		{"an agent's script", Script, Traits{IsAgent: true, Caught: true, HasFile: true}},
		{"a script that sources the rc file", Terminal, Traits{IsAgent: true, HasFile: true}},
		{"a harness's hook", Errand, Traits{IsAgent: true, Caught: true, HasCommand: true, OnErrand: true}},
		{"a harness's supervisor", Supervisor,
			Traits{IsAgent: true, Caught: true, HasCommand: true, Supervises: true}},
		{"a snapshot", Snapshot,
			Traits{IsAgent: true, Caught: true, HasCommand: true, Login: true, TakesSnapshot: true}},
		{"make's shell", Nested, Traits{IsAgent: true, Caught: true, HasCommand: true, InAgentsShell: true}},
		{"bash -lc in an agent's command", NestedLogin,
			Traits{IsAgent: true, Caught: true, HasCommand: true, InAgentsShell: true, Login: true}},
		{"agentsh off in an agent's command", TurnedOff, Traits{HasCommand: true, WasAgents: true}},
		{"agentsh off at a misjudged terminal", Persons, Traits{ReadsStdin: true, WasAgents: true}},
	} {
		scratch.Equal(t, c.name, KindOf(c.shell), c.want)
	}
}
