// Package profile says what to change in a shell, in no shell's syntax.
package profile

import (
	"cmp"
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

// Install says where the parts of agentsh are. A part that is missing is empty.
type Install struct {
	Binary string
	Shims  string
	Reach  []Reach
}

// Reach is a variable that makes new shells read a hook, as BASH_ENV does.
type Reach struct {
	Variable, Value string
	// Hook ends every value that names a hook. Any other moves to the variable
	// Earlier, and the hook reads that file first.
	Hook, Earlier string
	// User is the part of Value that names this user's id, if any. It ends in the id.
	User string
	// Shared: other programs use the name too, so a value that is no path stays.
	Shared bool
}

// Person is what a person's shell gets.
type Person struct {
	Install
	Env Changes
	// Brief leaves out all that only a shell which reads an rc file needs.
	Brief bool
	// AskPlugins runs the shell's own detection, after sourcing Plugins.
	AskPlugins bool
	Plugins    []string
	AutoUpdate bool
}

// Agent is what an agent's shell gets.
type Agent struct {
	Install
	config.Settings
	Name   string
	Module rules.Module
	Dirs   places.Dirs
	Env    Changes
	// Watched are the variables that Env depends on.
	Watched []string
	// Brief leaves out all that only a shell which reads an rc file needs.
	Brief bool
	// InBlock: a startup file has just begun.
	InBlock bool
	// CommandOnly: the shell runs one command, and shows no prompt.
	CommandOnly bool
	PlainPrompt bool
	// Replays: a snapshot of another shell is about to reset PATH, which then needs the
	// shims and Lead before it. TakesSnapshot marks that other shell.
	Replays, TakesSnapshot bool
	Lead                   []string
	// Launches: this is for `agentsh run`, so the agent's own interface gets the variables too.
	Launches bool
	// AtTerminal: the shell's stdin is a terminal.
	AtTerminal bool
	// RC says what the startup files hold that would take the shell from the agent.
	RC Hazards
	// History is the folder for the agent's own history files, or empty to keep the person's.
	History string
	// Ruled are the programs that the user has rules for.
	Ruled []string
	// Judged are the programs whose rules must hold whatever leads PATH.
	Judged []string
}

// Hazards are what startup files hold. Guarding against each costs time, so only a file that needs it pays.
type Hazards struct {
	// Folder is where the files were looked for.
	Folder string
	// Exec: they replace the shell with another program. Asks: they read an answer or start a multiplexer.
	Exec, Asks bool
	// Updates: they set oh-my-zsh's way of updating.
	Updates bool
}

// ForPerson returns a person's profile.
func ForPerson(c *config.Config, v detect.Verdict, env proc.Env, in Install) Person {
	p := Person{Install: in, AskPlugins: !v.Final, Plugins: c.Plugins, AutoUpdate: c.Update.Auto}
	p.Env = leftovers(c, env)
	// Other tools would take this shell for the agent's.
	p.Env.Set = slices.DeleteFunc(p.Env.Set, func(set envvar.Variable) bool { return slices.Contains(v.Stale, set.Name) })
	p.Env.unset(env, slices.Compact(slices.Sorted(slices.Values(v.Stale)))...)
	p.Env.set(env, envvar.Detected, "false")
	p.Env.reach(env, in.Reach)
	return p
}

// ForAgent returns an agent's profile, without its Env: see Export.
func ForAgent(c *config.Config, v detect.Verdict, dirs places.Dirs) Agent {
	a := Agent{Settings: c.For(v.ID), Name: cmp.Or(v.ID, v.Name), Dirs: dirs}
	if v.Module != nil {
		a.Module = *v.Module
	}
	a.PlainPrompt = !a.KeepPrompt && !a.Module.OwnPrompt
	a.Drop = slices.DeleteFunc(slices.Concat(standardCommands, a.Drop), a.Keeps)
	if a.Stdin == "" && (a.Module.TypesInput || a.Keeps("stdin")) {
		a.Stdin = "open"
	}
	a.Stdin = cmp.Or(a.Stdin, "closed")
	// Without its rc file, a shell would cut the person's history to its default size.
	if a.SkipRC || !a.Keeps("HISTFILE") {
		a.History = cmp.Or(dirs.State, "/dev/null")
	}
	return a
}

// Keeps reports whether the user keeps an alias, a function, a variable or a program's waiting.
func (a *Agent) Keeps(name string) bool { return slices.Contains(a.Keep, name) }

// KeepsOption reports whether the user keeps a shell option, in any spelling
// and either sense: "noclobber", "NO_CLOBBER" and "clobber" are one option.
func (a *Agent) KeepsOption(option string) bool {
	stem := func(name string) string {
		for name = names.Fold(name); strings.HasPrefix(name, "no"); {
			name = name[len("no"):]
		}
		return name
	}
	return slices.ContainsFunc(a.Keep, func(kept string) bool { return stem(kept) == stem(option) })
}
