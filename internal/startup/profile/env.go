package profile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Changes are what a script does to the environment.
type Changes struct {
	Set   []envvar.Variable
	Unset []string
}

func (c *Changes) set(env proc.Env, name, value string) {
	if now, set := env(name); !set || now != value {
		c.Set = append(c.Set, envvar.Variable{Name: name, Value: value})
	}
}

func (c *Changes) unset(env proc.Env, names ...string) {
	for _, name := range names {
		if _, set := env(name); set {
			c.Unset = append(c.Unset, name)
		}
	}
}

func (c *Changes) reach(env proc.Env, list []Reach) {
	for _, r := range list {
		if earlier := env.Get(r.Variable); earlier != "" && !strings.HasSuffix(earlier, r.Hook) {
			if r.Shared && !strings.Contains(earlier, "/") {
				continue
			}
			c.set(env, r.Earlier, earlier)
		}
		c.set(env, r.Variable, r.Value)
	}
}

// Over returns env as it is after the changes.
func (c *Changes) Over(env proc.Env) proc.Env {
	set, unset := slices.Clone(c.Set), slices.Clone(c.Unset)
	return func(name string) (string, bool) {
		for _, v := range slices.Backward(set) {
			if v.Name == name {
				return v.Value, true
			}
		}
		if slices.Contains(unset, name) {
			return "", false
		}
		return env(name)
	}
}

// Apply returns a list of NAME=VALUE as it is after the changes.
func (c *Changes) Apply(environ []string) []string {
	after := c.Over(proc.EnvOf(environ...))
	var list, seen []string
	for _, v := range c.Set {
		environ = append(environ, v.Name+"=")
	}
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		if value, set := after(name); set && !slices.Contains(seen, name) {
			list, seen = append(list, name+"="+value), append(seen, name)
		}
	}
	return list
}

func changed(env proc.Env) []string { return strings.Fields(env.Get(envvar.Changed)) }

// Then returns the changes followed by more.
func (c Changes) Then(more Changes) Changes {
	set := slices.DeleteFunc(slices.Clone(c.Set), func(v envvar.Variable) bool { return slices.Contains(more.Unset, v.Name) })
	return Changes{Set: slices.Concat(set, more.Set), Unset: slices.Concat(c.Unset, more.Unset)}
}

// Setting returns the change that sets one variable.
func Setting(name, value string) Changes {
	return Changes{Set: []envvar.Variable{{Name: name, Value: value}}}
}

// Environment is all that decides the variables of an agent's commands, but for PATH.
type Environment struct {
	Identity
	Install
	// Ruled are the programs that there are rules for.
	Ruled []string
	// ForInterface: this is for `agentsh run`, so the agent's own interface gets the variables too.
	ForInterface bool
}

// Names returns the names of the variables that keep the agent's commands from waiting.
func (e *Environment) Names(env proc.Env) (list []string) {
	for _, v := range variables(e.Settings, env, e.Shims) {
		list = append(list, v.Name)
	}
	return list
}

// Changes turn env into that of the agent's shell. Its pid is for the script to add.
func (e *Environment) Changes(env proc.Env) (c Changes) {
	c.set(env, envvar.Detected, "true")
	c.set(env, envvar.Agent, e.Name)
	c.set(env, envvar.Rules, strings.Join(e.Ruled, " "))
	c.set(env, envvar.Stdin, e.stdin())
	c.unset(env, envvar.StillGuarded, envvar.ErrandPID)
	for _, v := range e.Dirs.Record() {
		if v.Value != "" {
			c.set(env, v.Name, v.Value)
		}
	}
	for _, r := range e.Reach {
		c.reachForAgent(env, r)
	}
	c.replace(env, e.wanted(env))
	if e.Module.WellKnown && detect.OwnAnnouncement(env) {
		c.unset(env, rules.NameVariable) // it names the agent that has started this one
	}
	if e.Module.Snapshot == "" && detect.AnnouncesErrand(env.Get) {
		c.unset(env, rules.NameVariable) // another agent's hook has started this one, and the shims would let all pass
	}
	return c
}

func (e *Environment) stdin() string {
	switch {
	case e.ClosesStdin():
		return envvar.StdinClosed
	case e.PersonAnswers:
		return envvar.StdinPersons
	}
	return envvar.StdinOpen
}

// reachForAgent takes a shared variable back: it has done its work once the agent has a shell.
func (c *Changes) reachForAgent(env proc.Env, r Reach) {
	switch earlier := env.Get(r.Earlier); {
	case !r.Shared:
		c.reach(env, []Reach{r})
	case !strings.HasSuffix(env.Get(r.Variable), r.Hook):
	case earlier != "":
		c.set(env, r.Variable, earlier)
	default:
		c.unset(env, r.Variable)
	}
}

func (e *Environment) wanted(env proc.Env) []envvar.Variable {
	list := variables(e.Settings, env, e.Shims)
	if e.stdin() == envvar.StdinPersons {
		list = slices.DeleteFunc(list, func(v envvar.Variable) bool { return !isPager(v.Name) && !slices.Contains(e.Env, v) })
	}
	if at := slices.Index(list, envvar.Variable{Name: "PAGER", Value: "cat"}); e.ForInterface && e.Shims != "" && at >= 0 {
		list[at].Value = helperCommand(e.Shims, Pager)
	}
	switch {
	case e.Keeps(rules.NameVariable):
	case env.Get(rules.NameVariable) != "" && !detect.OwnAnnouncement(env):
	case e.Module.WellKnown:
		// Detection libraries would take our spelling for another agent.
	case e.ForInterface && e.Module.Snapshot != "":
		// Such an agent marks its own shells in AI_AGENT, unless that is set.
	default:
		list = append(list, envvar.Variable{Name: rules.NameVariable, Value: e.Name})
	}
	return list
}

// replace sets the variables, and records what they were so that a person can have that back.
func (c *Changes) replace(env proc.Env, wanted []envvar.Variable) {
	record := changed(env)
	for _, v := range wanted {
		earlier, had := env(v.Name)
		if had && earlier == v.Value {
			continue
		}
		if had && !IsHelper(earlier) && v.Name != rules.NameVariable {
			c.set(env, envvar.WasPrefix+v.Name, earlier)
		}
		if c.set(env, v.Name, v.Value); !slices.Contains(record, v.Name) {
			record = append(record, v.Name)
		}
	}
	c.set(env, envvar.Changed, strings.Join(record, " "))
}

// OwnVariables returns the changes that make the variables which say who is in charge what they are in env.
func OwnVariables(env proc.Env) (c Changes) {
	for _, name := range []string{
		envvar.Detected, envvar.Agent, envvar.Mode, envvar.RunPID, envvar.ErrandPID,
		envvar.StillGuarded, envvar.Shims, envvar.Rules, envvar.Stdin,
	} {
		if value, isSet := env(name); isSet {
			c.Set = append(c.Set, envvar.Variable{Name: name, Value: value})
		} else {
			c.Unset = append(c.Unset, name)
		}
	}
	return c
}

// KeepingTheGuard leaves out of a person's changes all that would take the shims away.
func (c Changes) KeepingTheGuard(agent string) Changes {
	isForShims := func(name string) bool {
		return strings.HasPrefix(name, envvar.StartPrefix) ||
			slices.Contains([]string{"PATH", envvar.Shims, envvar.Rules, envvar.ShellPID, envvar.RunPID}, name)
	}
	c.Unset = slices.DeleteFunc(slices.Clone(c.Unset), isForShims)
	c.Set = slices.DeleteFunc(slices.Clone(c.Set), func(v envvar.Variable) bool { return isForShims(v.Name) })
	return c.Then(Setting(envvar.StillGuarded, agent))
}

// leftovers takes back what an agent's shell exported. A variable that the
// person's rc file has set since is theirs, and stays.
func leftovers(c *config.Config, env proc.Env) (undo Changes) {
	undo.unset(env, envvar.Agent, envvar.ErrandPID)
	if _, set := env(envvar.Changed); !set {
		return undo
	}
	given := variables(c.For(env.Get(envvar.Agent)), env, env.Get(envvar.Shims))
	for _, name := range slices.DeleteFunc(changed(env), func(name string) bool { return !names.IsVariable(name) }) {
		undo.unset(env, envvar.WasPrefix+name)
		now := envvar.Variable{Name: name, Value: env.Get(name)}
		differs := slices.ContainsFunc(given, func(v envvar.Variable) bool { return v.Name == name && v != now }) ||
			name == rules.NameVariable && !detect.OwnAnnouncement(env)
		if differs && !IsHelper(now.Value) {
			continue
		}
		if earlier, had := env(envvar.WasPrefix + name); had {
			undo.set(env, name, earlier)
		} else {
			undo.unset(env, name)
		}
	}
	undo.set(env, "PATH", joinPath(without(filepath.SplitList(env.Get("PATH")), env.Get(envvar.Shims))))
	undo.unset(env, envvar.Changed, envvar.Shims, envvar.Rules, envvar.Stdin, envvar.ShellPID, envvar.RunPID)
	for _, v := range places.Locate(env).Record() {
		undo.unset(env, v.Name)
	}
	return undo
}
