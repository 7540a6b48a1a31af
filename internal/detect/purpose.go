package detect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
)

// errandSuffix ends AI_AGENT in what a harness starts for itself.
const errandSuffix = "_harness"

// AnnouncesErrand reports whether AI_AGENT has that ending.
func AnnouncesErrand(getenv func(string) string) bool {
	return strings.HasSuffix(getenv(rules.NameVariable), errandSuffix)
}

// isOthersErrand reports whether an errand of m's has started another agent, which has only inherited the name.
func (d *Detector) isOthersErrand(name string, m *rules.Module) bool {
	if m == nil || !strings.HasSuffix(name, errandSuffix) {
		return false
	}
	harness := d.Chain.NearestHarness()
	return harness != nil && harness.Module.Name != m.Name
}

// OnErrand reports whether the harness started this shell for its own or the
// person's sake: to run one of its hooks, or to open an editor on its terminal.
func (d *Detector) OnErrand(v Verdict) bool {
	switch {
	case strings.HasSuffix(v.Name, errandSuffix):
		return !d.TakesSnapshot(v.Module)
	case d.isPartOfErrand():
		return true
	case d.isHook(v.Module):
		return !d.TakesSnapshot(v.Module)
	}
	return d.World.AtTerminal() && d.sharesTerminal(true)
}

// isPartOfErrand is false once the errand has started an agent of its own.
func (d *Detector) isPartOfErrand() bool {
	errand := d.pidIn(envvar.ErrandPID)
	if errand == 0 || errand == d.World.PID {
		return errand != 0
	}
	for link := range d.Chain.All {
		if link.Harness != nil || link.PID == errand {
			return link.Harness == nil
		}
	}
	return false
}

// isHook reports whether the harness has started a hook of the person's. A hook is fed its
// event on stdin. A module names a variable of the agent's own, since it may inherit another agent's.
func (d *Detector) isHook(m *rules.Module) bool {
	if m == nil || !m.Errand.Holds(d.World) {
		return false
	}
	stdin, _ := d.World.Processes.Stream(d.startedByHarness(), 0)
	return stdin.Kind == proc.Pipe || stdin.Kind == proc.Socket
}

// startedByHarness returns the pid just below the nearest harness, or this process's if none is to be seen.
func (d *Detector) startedByHarness() int {
	below := d.World.PID
	for link := range d.Chain.All {
		if link.Harness != nil || d.launched(link) {
			return below
		}
		below = link.PID
	}
	return d.World.PID
}

// OnPersonsTerminal reports whether the agent's own interface has started this
// process for the person, on the terminal that they are looking at.
func (d *Detector) OnPersonsTerminal() bool { return d.sharesTerminal(false) }

// sharesTerminal compares the harness's stdout with that of what it started. That
// may be this process, unless belowShell.
func (d *Detector) sharesTerminal(belowShell bool) bool {
	started := d.World.PID
	for link := range d.Chain.All {
		if d.launched(link) || link.Harness != nil && !link.Harness.Sandbox {
			given, _ := d.World.Processes.Stream(started, 1)
			own, _ := d.World.Processes.Stream(link.PID, 1)
			return given.Kind == proc.Terminal && given == own && (!belowShell || started != d.World.PID)
		}
		if started = link.PID; link.Relay == nil {
			break
		}
	}
	return false
}

// StartedByHarness reports whether the ancestor with this pid is the child of a harness.
func (d *Detector) StartedByHarness(pid int) bool {
	parent := d.Shell(pid).Parent
	for link := range d.Chain.All {
		if link.PID == parent {
			return link.Harness != nil || d.launched(link)
		}
	}
	return false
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
func (d *Detector) Nested(shell int, passedOn Typed) bool {
	outer, err := strconv.Atoi(d.World.Env.Get(envvar.ShellPID))
	if err != nil && d.pidIn(envvar.RunPID) != 0 {
		return !d.StartedByHarness(shell) && d.Caller(passedOn) == Script
	}
	if err != nil || outer == shell {
		return false
	}
	consumer, relays, _ := d.Chain.Consumer()
	for _, relay := range relays {
		if relay.PID == outer {
			return true
		}
	}
	if consumer == nil {
		return false
	}
	// A variable that a harness has passed on from an earlier shell leads to no shell that is still at work.
	origin := d.origin()
	if consumer.Harness != nil {
		return slices.Contains(relays, origin) && origin.PID != shell && origin.runsCommands()
	}
	return origin == nil || origin.PID == outer || origin.adoptsOrphans() || origin.runsCommands()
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
