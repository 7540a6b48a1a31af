package startup

import (
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/shells"
)

// render writes the script. Like the plan, it changes nothing and starts no process.
func (plan Plan) render(done outcome) (script string) {
	shell := plan.Shell
	if plan.Problem != nil {
		script = shell.Warning(exit.Message(plan.Problem), false)
	}
	for _, warning := range done.warnings {
		script += shell.Warning(warning, true)
	}
	switch {
	case plan.Exports != nil:
		script += shell.Exports(*plan.Exports)
	case plan.LeadsAfterFiles:
		script += shell.(shells.Leader).LeadAfterFiles()
	case plan.Restart != "":
		script += plan.Restart
	case done.person != nil:
		script += shell.Person(done.person)
	case done.agent != nil:
		script += plan.renderAgent(done.agent)
	}
	return script
}

func (plan Plan) renderAgent(a *profile.Agent) string {
	script := plan.Shell.Agent(a)
	if plan.Agent.Relays {
		script += plan.Shell.(shells.Bourne).AskForRelay(a.Binary)
	}
	if a.Arrival.QuietFile != "" {
		script += plan.Shell.(shells.Bourne).RunQuietly(plan.Process, a.Arrival)
	}
	return script
}
