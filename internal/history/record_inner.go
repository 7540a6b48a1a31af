package history

import (
	"time"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Program is one that an agent's command is about to start, and whose effect the guard cannot foresee.
type Program struct {
	Agent string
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
		step := checkpoint.Step{Time: now, Agent: p.Agent, Command: p.Name, Shell: p.Shell}
		if command := h.newestCommand(project); command != nil && p.isPartOf(command) {
			project = command.Project // which may be a folder above
			step.IsInner = true
		}
		isPartial := h.record(project, step)
		needsUpkeep = needsUpkeep || isPartial
	}
	return needsUpkeep || h.isUpkeepDue()
}

func (p Program) isPartOf(command *checkpoint.Step) bool {
	return p.Shell != 0 && command.Shell == p.Shell && command.Agent == p.Agent
}

// newestCommand returns nil for a project that has none.
func (h *History) newestCommand(project Project) *checkpoint.Step {
	for row := range h.viewOf(project).commands() {
		return row.Step
	}
	return nil
}
