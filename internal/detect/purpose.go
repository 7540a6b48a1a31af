package detect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/rules"
)

// What an agent's shell exports about itself.
const (
	ShellVariable   = "AGENTSH_SHELL_PID"
	AgentVariable   = "AGENTSH_AGENT"
	ChangedVariable = "AGENTSH_CHANGED" // the names of the variables that it has set, separated by spaces
)

// errandSuffix ends AI_AGENT in what a harness starts for itself.
const errandSuffix = "_harness"

// OnErrand reports whether the harness started this shell for its own or the
// person's sake: to run one of its hooks, or to open an editor on its terminal.
func (d *Detector) OnErrand(v Verdict) bool {
	if strings.HasSuffix(v.Name, errandSuffix) {
		return !d.TakesSnapshot(v.Module)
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

// TakesSnapshot tells the one shell of a harness's own that shapes the agent's commands.
func (d *Detector) TakesSnapshot(m *rules.Module) bool {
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

// Shell returns the ancestor with this pid, or the parent for 0. If that cannot
// be read, it returns a process of which nothing is known.
func (d *Detector) Shell(pid int) *proc.Process {
	for link := range d.Chain.All {
		if link.PID == pid || pid == 0 {
			return &link.Process
		}
	}
	return &proc.Process{}
}
