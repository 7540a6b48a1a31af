package history

import (
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Program is one that an agent's command is about to start, and whose effect the guard cannot foresee.
type Program struct {
	Actor
	// Name holds no argument that could be a secret.
	Name string
	// Shell is the pid of the agent's, or 0.
	Shell int
	// Folders are the real ones in which it may change any file.
	Folders []string
}

// RecordInner takes a checkpoint of each project that the program may change, since the command may have written
// files after its own. Where the command has no step, the program gets one. It reports what Record does.
func (h *History) RecordInner(p Program) (needsUpkeep bool) {
	now := time.Now()
	for _, path := range h.projectsOf(p.Folders) {
		project := h.projectAt(path)
		step := p.step(now)
		step.Command, step.Shell = p.Name, p.Shell
		step.Born, _ = proc.StartOf(p.Shell)
		if command := h.runningCommand(project, p); command != nil {
			project = command.Project // which may be a folder above
			step.IsInner, step.Session = true, command.Session
		}
		isPartial := h.record(project, step)
		needsUpkeep = needsUpkeep || isPartial
	}
	return needsUpkeep || h.isUpkeepDue()
}

func (p Program) isPartOf(command *checkpoint.Step) bool {
	return p.Shell != 0 && command.Shell == p.Shell && command.Agent == p.Agent
}

// runningCommand returns the step of the command that starts the program, or nil.
func (h *History) runningCommand(project Project, p Program) *checkpoint.Step {
	for s := range h.viewOf(project).spans() {
		if at := slices.IndexFunc(s.running, p.isPartOf); at >= 0 {
			return s.running[at]
		}
		break
	}
	return nil
}
