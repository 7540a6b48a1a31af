package detect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/rules"
)

// ShellVariable holds the pid of the shell that was last prepared for an agent.
const ShellVariable = "AGENTSH_SHELL_PID"

// OnErrand reports whether the harness started this shell for its own or the
// person's sake: to run one of its hooks, or to open an editor on its terminal.
func (d *Detector) OnErrand(v Verdict) bool {
	if strings.HasSuffix(v.Name, "_harness") {
		return !d.takesSnapshot(v.Module)
	}
	if !d.World.AtTerminal() {
		return false
	}
	harness, relays, _ := d.Chain.Consumer()
	if harness == nil || harness.Harness == nil || harness.Harness.Sandbox || len(relays) == 0 {
		return false
	}
	given, _ := d.World.Processes.Stream(relays[len(relays)-1].PID, 1)
	own, _ := d.World.Processes.Stream(harness.PID, 1)
	return given.Kind == proc.Terminal && given == own
}

// takesSnapshot tells the one shell of a harness's own that shapes the agent's commands.
func (d *Detector) takesSnapshot(m *rules.Module) bool {
	_, relays, _ := d.Chain.Consumer()
	return m != nil && m.Snapshot != "" && slices.ContainsFunc(relays, func(relay *Link) bool {
		return strings.Contains(strings.Join(relay.Args, " "), m.Snapshot)
	})
}

// Nested reports whether the non-interactive shell with this pid was started by
// a program in an agent's shell, such as make, and not by the harness.
func (d *Detector) Nested(shell int) bool {
	outer, err := strconv.Atoi(d.World.Env.Get(ShellVariable))
	if err != nil || outer == shell {
		return false
	}
	consumer, relays, _ := d.Chain.Consumer()
	for _, relay := range relays {
		if relay.PID == outer {
			return true
		}
	}
	return consumer != nil && consumer.Harness == nil
}

// RunsScript reports whether the ancestor with this pid is a shell that reads
// its commands from a file or a pipe.
func (d *Detector) RunsScript(shell int) bool {
	for link := range d.Chain.All {
		if link.PID == shell {
			started := link.ShellInvocation()
			return !started.Command && !started.Interactive
		}
	}
	return false
}

// TypedByAgent reports whether this process is a command that an agent gave to
// its shell, and not one that a script, make or another program runs.
func (d *Detector) TypedByAgent() bool {
	if d.World.Env.Get("AGENT_DETECTED") != "true" {
		return false
	}
	var below *proc.Process
	for link := range d.Chain.All {
		switch {
		case link.Harness != nil:
			return below == nil || below.ShellInvocation().Command
		case !link.IsShell() || link.ShellInvocation().Script:
			return false
		case below != nil && !slices.Equal(below.Args, link.Args):
			return false // below is a shell of its own, not a subshell of this one
		case strconv.Itoa(link.PID) == d.World.Env.Get(ShellVariable):
			return true
		}
		below = &link.Process
	}
	return false
}

// ParentCommand returns the arguments of the parent if it is a shell that was
// started with -c, and otherwise "".
func (d *Detector) ParentCommand() string {
	for parent := range d.Chain.All {
		if parent.IsShell() && parent.ShellInvocation().Command {
			return strings.Join(parent.Operands, " ")
		}
		break
	}
	return ""
}
