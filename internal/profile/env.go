package profile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/envvar"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/rules"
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

// Variables returns the names of the variables that keep the agent's commands from waiting.
func (a *Agent) Variables(env proc.Env) (list []string) {
	for _, v := range variables(a.Settings, env, a.Shims) {
		list = append(list, v.Name)
	}
	return list
}

// Export works out the Env that turns env into that of the agent's shell. Its pid is for the script to add.
func (a *Agent) Export(env proc.Env) {
	c, record := &a.Env, changed(env)
	c.set(env, envvar.Detected, "true")
	c.set(env, envvar.Agent, a.Name)
	c.set(env, envvar.Rules, strings.Join(a.Ruled, " "))
	for _, v := range a.Dirs.Record() {
		if v.Value != "" {
			c.set(env, v.Name, v.Value)
		}
	}
	for _, r := range a.Install.Reach {
		// A shared variable has done its work once the agent has a shell.
		if earlier := env.Get(r.Earlier); !r.Shared {
			c.reach(env, []Reach{r})
		} else if strings.HasSuffix(env.Get(r.Variable), r.Hook) && earlier != "" {
			c.set(env, r.Variable, earlier)
		} else if strings.HasSuffix(env.Get(r.Variable), r.Hook) {
			c.unset(env, r.Variable)
		}
	}
	a.Watched = append(a.Variables(env), "PATH", "BASH_ENV")
	c.set(env, envvar.Stdin, a.Stdin)
	wanted := slices.Concat(a.unasked(env), variables(a.Settings, env, a.Shims))
	if at := slices.Index(wanted, envvar.Variable{Name: "PAGER", Value: "cat"}); a.Launches && a.Shims != "" && at >= 0 {
		wanted[at].Value = helperCommand(a.Shims, Pager)
	}
	// An agent that takes snapshots marks its own shells in AI_AGENT, unless that is set.
	if (env.Get(rules.NameVariable) == "" || detect.OwnAnnouncement(env)) && !a.Keeps(rules.NameVariable) && (!a.Launches || a.Module.Snapshot == "") {
		wanted = append(wanted, envvar.Variable{Name: rules.NameVariable, Value: a.Name})
	}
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

// leftovers takes back what an agent's shell exported. A variable that the
// person's rc file has set since is theirs, and stays.
func leftovers(c *config.Config, env proc.Env) (undo Changes) {
	undo.unset(env, envvar.Agent)
	if _, set := env(envvar.Changed); !set {
		return undo
	}
	given := variables(c.For(env.Get(envvar.Agent)), env, env.Get(envvar.Shims))
	for _, name := range slices.DeleteFunc(changed(env), func(name string) bool { return !names.IsVariable(name) }) {
		undo.unset(env, envvar.WasPrefix+name)
		now := envvar.Variable{Name: name, Value: env.Get(name)}
		differs := slices.ContainsFunc(given, func(v envvar.Variable) bool { return v.Name == name && v != now }) || name == rules.NameVariable && !detect.OwnAnnouncement(env)
		if differs && !IsHelper(now.Value) && !slices.Contains(releasedValues, now) {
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
