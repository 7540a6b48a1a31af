package toolenv

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// Run is one run of one agent. It is to an answer what a terminal is to direnv.
type Run struct {
	Agent string
	// PID and Start are those of the process that starts its commands, unless a sandbox hides that.
	PID   int
	Start int64
	// Conversation stands in for a hidden process. It holds the ids that the harness exports.
	Conversation string
}

func (r Run) isVisible() bool { return r.PID != 0 }

// isKnown is false if this run cannot be told from another.
func (r Run) isKnown() bool { return r.isVisible() || r.Conversation != "" }

// RunOf returns the run that the shell with this pid belongs to, or for 0 this process.
func RunOf(id profile.Identity, d *detect.Detector, shell int) Run {
	if pid := starterOf(d, shell); pid != 0 {
		if start, err := proc.StartOf(pid); err == nil {
			return Run{Agent: id.Name, PID: pid, Start: start}
		}
	}
	return Run{Agent: id.Name, Conversation: ConversationOf(id, d.World)}
}

// starterOf returns the nearest ancestor that outlives one command, or 0.
func starterOf(d *detect.Detector, shell int) int {
	var below *detect.Link
	if shell == 0 || shell == d.World.PID {
		below = &detect.Link{Process: proc.Process{PID: d.World.PID}} // a shell becomes its last command
	}
	script := 0
	for link := range d.Chain.All {
		if below == nil && link.PID != shell {
			continue
		}
		switch {
		case link.PID == shell:
		case link.Harness != nil && link.Harness.Sandbox:
		case link.Harness != nil, strconv.Itoa(link.PID) == d.World.Env.Get(envvar.RunPID):
			return link.PID
		case link.PID == 1:
			// This is a sandbox's first process, or the one that adopts every orphan.
			return script
		case link.Relay == nil:
			return cmp.Or(script, link.PID)
		case script == 0 && runsManyCommands(link):
			script = link.PID
		case script == below.PID && slices.Equal(link.Args, below.Args):
			// That was a subshell, which has the arguments of its parent.
			script = link.PID
		}
		below = link
	}
	return script
}

// runsManyCommands is true of a shell with a script or a prompt, which may be all the harness there is.
func runsManyCommands(link *detect.Link) bool {
	return link.IsShell() && !link.ShellInvocation().Command
}

// ConversationOf takes only the agent's own ids. A terminal's or a login's is shared by many runs.
func ConversationOf(id profile.Identity, w *proc.World) string {
	var ids []string
	for _, entry := range slices.Concat(id.Module.Exports, id.Module.Match.Markers(w)) {
		name := nameOf(entry)
		isID := slices.ContainsFunc([]string{"_SESSION_ID", "_THREAD_ID", "_RUN_ID", "_PID"}, func(suffix string) bool {
			return strings.HasSuffix(name, suffix)
		})
		if isID && w.Env.Get(name) != "" {
			ids = append(ids, name+"="+w.Env.Get(name))
		}
	}
	return strings.Join(ids, " ")
}
