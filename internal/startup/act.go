package startup

import (
	"errors"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/nowait"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/shells"
)

// outcome is what acting on a plan has come to.
type outcome struct {
	// person or agent is the plan's profile, now whole.
	person *profile.Person
	agent  *profile.Agent
	// warnings are for the agent.
	warnings []string
}

// act has all the side effects of a start: the hooks, the checkpoint, direnv and mise, and the shims.
func (s *start) act(plan Plan) outcome {
	switch {
	case plan.Restart != "":
		s.refreshHooks()
	case plan.Person != nil:
		return s.preparePerson(plan, s.refreshHooks())
	case plan.Agent != nil && plan.Agent.AsksAgain:
		return s.prepareAgent(plan, installedAlready())
	case plan.Agent != nil:
		in := s.refreshHooks()
		s.recordStart(plan.Kind, plan.Agent.Profile.Identity)
		return s.prepareAgent(plan, in)
	}
	return outcome{}
}

// installed is what there is of agentsh in the state folder.
type installed struct {
	// binary is the one that the hooks name, and that the shims must lead to.
	binary string
	// hasHooks is false in a read-only HOME. The shell then only loses its reach.
	hasHooks bool
}

// installedAlready is for a shell that asks again.
func installedAlready() installed { return installed{executable(), true} }

func (s *start) refreshHooks() installed {
	hooks := s.Hooks()
	// One shell's XDG_CONFIG_HOME must not turn the hook of all the others.
	if s.Hook != "" && s.ConfigDir != s.Dirs.Config {
		hooks.Config = config.Load(s.ConfigDir)
	}
	binary, err := RefreshHooks(hooks, s.Shell)
	if err == nil && s.Interactive {
		hooks.Touch(s.Shell)
	}
	return installed{binary, err == nil}
}

func (s *Session) preparePerson(plan Plan, in installed) outcome {
	p := plan.Person.Profile
	p.Binary = executable()
	if in.hasHooks {
		p.Reach = s.Hooks().Reach("", plan.Inherited)
	}
	p.Env = profile.PersonsEnv(s.Config, plan.Person.Verdict, plan.Inherited, p.Reach)
	if plan.Person.StaysGuarded {
		p.Env = p.Env.KeepingTheGuard(s.AgentInCharge())
	}
	return outcome{person: &p}
}

func (s *Session) prepareAgent(plan Plan, in installed) outcome {
	wanted, env := plan.Agent, plan.Inherited
	a := wanted.Profile

	var filled profile.Changes
	if wanted.FillsPath {
		filled, a.FirstPath = s.fillPath(a.Identity, a.FirstPath)
	}
	folder, tooSlow := s.fillFolder(plan, filled.Over(env))
	filled = filled.Then(folder)
	added := filled.AddedToPath(env)
	guarding, badRules := s.guardFor(a.Identity, in.binary, wanted.Line, added...)
	environment := s.environment(a.Identity, guarding, wanted.reaches(in, guarding))

	a.Install = environment.Install
	a.Env = filled.Then(variables(environment, filled.Over(env), a.FirstPath, wanted.HidesBashEnv))
	a.Watched = append(environment.Names(env), "PATH", "BASH_ENV")
	a.Judged = guarding.judged
	a.GainsFolders = len(added) > 0
	if a.Replay != nil {
		a.Replay = &profile.Replay{Word: a.Replay.Word, Own: profile.OwnVariables(a.Env.Over(env))}
	}
	if guarding.shims == "" {
		a.ReplaysSnapshot = false // there is nothing to put back on PATH
	}
	if !in.hasHooks {
		a.Arrival = profile.Arrival{Returns: a.Arrival.Returns} // running a file quietly takes the hook
	}
	if wanted.FindsHazards {
		a.RC = install.Hazards(plan.Shell, s.Dirs)
	}
	if wanted.FindsInput {
		a.Input = nowait.InputFor(nowait.Line{Line: wanted.Line}, a.Keeps)
	}
	a.IsBare = wanted.MayBeBare && !needsFunctions(&a) && !s.mayBeShaped(plan.Shell.(shells.Bourne), a.InBlock)
	return outcome{agent: &a, warnings: wanted.warnings(errors.Join(s.Config.RulesInDoubt, badRules), tooSlow)}
}

func (s *Session) fillFolder(plan Plan, env proc.Env) (profile.Changes, error) {
	if !plan.Agent.FillsFolder {
		return profile.Changes{}, nil
	}
	id := plan.Agent.Profile.Identity
	return toolenv.FillIn(toolenv.Command{
		Dir:   plan.Agent.Line.Dir,
		Env:   env,
		Dirs:  s.Dirs,
		Keeps: id.Keeps,
		Run:   func() toolenv.Run { return toolenv.RunOf(id, s.Detector, plan.Process.PID) },
	})
}

// reaches reports whether the shells that this one starts are led to the hook.
func (p *AgentPlan) reaches(in installed, g guarding) bool {
	if p.AsksAgain && g.shims == "" {
		return false
	}
	return in.hasHooks && !p.HidesBashEnv
}

func (p *AgentPlan) warnings(badRules, tooSlow error) (list []string) {
	if badRules != nil && !p.AsksAgain {
		const meanwhile = ". Until the user mends this, only the guard's rules that could be read hold."
		list = append(list, exit.Message(badRules)+meanwhile)
	}
	if tooSlow != nil {
		list = append(list, exit.Message(tooSlow))
	}
	return list
}

func (s *Session) environment(id profile.Identity, g guarding, reaches bool) *profile.Environment {
	e := &profile.Environment{Identity: id, Ruled: g.ruled}
	e.Install = profile.Install{Binary: executable(), Shims: g.shims}
	if reaches {
		e.Reach = s.Hooks().Reach(id.Module.Name, s.World.Env)
	}
	return e
}

// variables returns all the changes that make env that of the agent's shell.
func variables(e *profile.Environment, env proc.Env, firstPath string, hidesBashEnv bool) (c profile.Changes) {
	if hidesBashEnv && strings.Contains(env.Get("BASH_ENV"), "/agentsh/") {
		c.Unset = []string{"BASH_ENV"}
	}
	return c.Then(e.Changes(env)).Then(profile.LeadWithShims(e.Shims, env, firstPath))
}
