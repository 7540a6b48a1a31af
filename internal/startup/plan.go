package startup

import (
	"strconv"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// Plan is all that has been decided about a starting shell. At most one of its ways is set.
type Plan struct {
	Kind    Kind
	Shell   shells.Shell
	Process *proc.Process
	// Inherited is the environment that all changes start from.
	Inherited proc.Env
	// Problem is shown first.
	Problem error

	// Exports are all that the shell gets.
	Exports *profile.Changes
	// LeadsAfterFiles: it gets only the shims back in front, once its login files are done.
	LeadsAfterFiles bool
	// Restart is a script that replaces the shell with another, which then asks for itself.
	Restart string
	Person  *PersonPlan
	Agent   *AgentPlan
}

// PersonPlan is the plan of a person's shell.
type PersonPlan struct {
	// Profile lacks Install and Env, which depend on the hooks.
	Profile profile.Person
	Verdict detect.Verdict
	// StaysGuarded: the shims stay, since it is an agent that has turned its shell off.
	StaysGuarded bool
}

// PlanFor decides what a shell gets. It changes nothing, and starts no process.
func PlanFor(f Facts, line cmdline.Line) Plan {
	kind := KindOf(f.Traits)
	plan := Plan{Kind: kind, Shell: f.Shell, Process: f.Process, Inherited: f.Env}
	_, leadsItself := f.Shell.(shells.Leader)
	switch {
	case f.AsksAgain:
		plan.Agent = planAgent(kind, &f, line)
	case f.getsAgentsScript(kind):
		plan.Restart = restartToLend(kind, &f, line)
		if plan.Restart == "" {
			plan.Problem = f.Problem
			plan.Agent = planAgent(kind, &f, line)
		}
	case kind == Persons, kind == TurnedOff:
		plan.Problem = f.Problem
		plan.Person = planPerson(kind, &f)
	case kind == Nested, kind == NestedLogin && f.Env.Get(envvar.Shims) == "":
		// It has inherited all that there is.
	case kind == NestedLogin && leadsItself:
		plan.LeadsAfterFiles = true
	default:
		exports := exportsOf(kind, &f)
		plan.Exports = &exports
	}
	return plan
}

// exportsOf is for the kinds that get nothing else.
func exportsOf(kind Kind, f *Facts) profile.Changes {
	detected := profile.Setting(envvar.Detected, "true")
	switch kind {
	case NestedLogin:
		return profile.LeadWithShims(f.Env.Get(envvar.Shims), f.Env, "")
	case Script:
		return detected
	case Errand:
		return detected.Then(profile.Setting(envvar.ErrandPID, strconv.Itoa(f.Process.PID)))
	case Supervisor:
		// The hook of the shell inside sees no harness for its parent, and needs a marker.
		return detected.Then(profile.Setting(rules.NameVariable, f.Verdict.Name))
	}
	return profile.Changes{}
}

func planPerson(kind Kind, f *Facts) *PersonPlan {
	return &PersonPlan{
		Profile: profile.Person{
			ReadsNoRC:  f.Caught,
			AskPlugins: !f.Verdict.Final && !f.AfterPlugins,
			Plugins:    f.Config.Plugins,
			AutoUpdate: f.Config.Update.Auto,
		},
		Verdict:      f.Verdict,
		StaysGuarded: kind == TurnedOff,
	}
}
