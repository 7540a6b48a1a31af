package detect

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

// Caller says who started a program.
type Caller int

const (
	// Nobody of an agent's: a person, or a harness for its own purposes.
	Nobody Caller = iota
	// Script stands for a script, a make recipe or any program that the agent ran.
	Script
	// Agent is the agent itself, also through launchers and nested `sh -c`.
	Agent
)

// InAgentsShell reports whether this process has the environment of an agent's commands.
func InAgentsShell(getenv func(string) string) bool {
	isAgents := getenv(envvar.Detected) == "true" || getenv(envvar.StillGuarded) != ""
	return isAgents && !AnnouncesErrand(getenv)
}

// AgentInCharge returns the name that the agent's shell has left in the environment.
func (d *Detector) AgentInCharge() string {
	return cmp.Or(d.World.Env.Get(envvar.Agent), d.World.Env.Get(envvar.StillGuarded))
}

// Typed says whether an ancestor only passed on a command that was typed after it.
type Typed func(ancestor *proc.Process) bool

func (d *Detector) pidIn(variable string) int {
	pid, _ := strconv.Atoi(d.World.Env.Get(variable))
	return pid
}

// launched reports whether `agentsh run` has become this process or, on Windows, started it.
func (d *Detector) launched(link *Link) bool {
	run := d.pidIn(envvar.RunPID)
	return link.PID == run || runtime.GOOS == "windows" && run != 0 && link.Parent == run
}

// Caller climbs from this process to the agent's shell, and looks at what lies between.
func (d *Detector) Caller(passedOn Typed) Caller {
	if !InAgentsShell(d.World.Env.Get) || d.isPartOfErrand() {
		return Nobody
	}
	shell := d.pidIn(envvar.ShellPID)
	// A shell becomes its last command.
	if d.World.PID == shell {
		return Agent
	}
	caller, atPrompt := Agent, false
	origin := d.origin()
	var reader *Link // the last ancestor, if that is a shell which reads commands from its stdin
	for link := range d.Chain.All {
		if link.Harness != nil && !d.launched(link) && d.Chain.holdsAtOrAbove(link, shell) {
			return Script // the agent has started another one
		}
		if link.Harness != nil || d.launched(link) {
			// No shell of the agent's lies between, so this may be a hook that has read no file of ours.
			if d.isHook(d.Catalog.Find(d.World.Env.Get(envvar.Agent))) {
				return Nobody
			}
			return caller
		}
		// A subshell has the arguments of its parent.
		if reader != nil && !slices.Equal(reader.Args, link.Args) {
			if d.Chain.IsTerminalShell(reader) {
				atPrompt = true
			} else {
				caller = Script
			}
		}
		if link == origin && link.PID != shell {
			break // this is the harness, or the shell in which that has replayed the variables
		}
		reader = nil
		switch started := link.ShellInvocation(); {
		case link.IsShell() && !started.Script:
			if !started.Command {
				reader = link
			}
		case !passedOn(&link.Process) && !link.adoptsOrphans():
			caller = Script
		}
		if link.PID == shell {
			return caller
		}
	}
	if atPrompt {
		return Nobody // the variables were left behind, as in a tmux server
	}
	return caller
}

// adoptsOrphans is true of the process that gets a background job once its shell has ended.
func (l *Link) adoptsOrphans() bool { return l.PID == 1 || l.Name == "systemd" }

// holdsAtOrAbove looks at the whole chain if from is nil.
func (c *Chain) holdsAtOrAbove(from *Link, pid int) bool {
	above := from == nil
	for link := range c.All {
		if above = above || link == from; above && link.PID == pid {
			return true
		}
	}
	return false
}

// WrappedBy reports whether the process with this pid is a shell, and has led to
// this one through nothing but shells.
func (d *Detector) WrappedBy(pid int) bool {
	for link := range d.Chain.All {
		if !link.IsShell() || link.PID == pid {
			return link.IsShell()
		}
	}
	return false
}

// OnBorrowedTerminal reports whether the terminal is not the agent's, but one that
// a program such as expect, sshpass or tmux has made, and can type into.
func (d *Detector) OnBorrowedTerminal() bool {
	self, err := d.World.Processes.Process(d.World.PID)
	if err != nil || !self.HasTerminal || self.PID == d.pidIn(envvar.ShellPID) {
		return false
	}
	origin := d.origin()
	for link := range d.Chain.All {
		if link.Harness != nil || d.launched(link) || link.adoptsOrphans() {
			return false
		}
		if link == origin && !link.IsShell() && link.PID != d.pidIn(envvar.ShellPID) {
			return false
		}
		if link.Session != self.Session || link == origin {
			return link.Session != self.Session
		}
	}
	return false
}
