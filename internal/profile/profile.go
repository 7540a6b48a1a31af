// Package profile says what to change in a shell, in no shell's syntax.
package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
)

// Install says where the parts of agentsh are.
type Install struct {
	Binary string
	// BashHook is the file to export as BASH_ENV; empty for none.
	BashHook string
}

// Person is what a person's shell gets.
type Person struct {
	Install
	// Restore and Unset undo what an agent's shell left in the environment.
	Restore []config.Variable
	Unset   []string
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
	Name        string
	Prompt      string
	PlainPrompt bool
	SkipRC      bool
	Env         []config.Variable
	// Drop names aliases and functions to remove. Keep names those to leave,
	// and options too.
	Drop, Keep []string
	// Wrap are the programs that get a function, if they are installed.
	Wrap  []string
	Guard Guard
	// Command is what the shell was given with -c, where a script needs it.
	Command string
}

// Guard is what a shell needs to know to ask the guard as seldom as it can.
type Guard struct {
	Enabled bool
	Deny    [][]string
	// ConfigDir holds the rules, whatever the shell's variables say by then.
	ConfigDir string
	// Protects: the user has paths of their own, which may be plain files.
	Protects bool
	// Shims is a folder of stand-ins for the guarded programs, or empty.
	// With ShimsOnPath they always serve; otherwise where functions cannot.
	Shims       string
	ShimsOnPath bool
}

// ForPerson returns a person's profile. The caller adds the Install.
func ForPerson(c *config.Config, v detect.Verdict, env proc.Env) Person {
	p := Person{AskPlugins: !v.Final, Plugins: c.Plugins, AutoUpdate: c.Update.Auto}
	p.Restore, p.Unset = leftovers(c, env)
	return p
}

// ForAgent returns an agent's profile. The caller adds the Install and the shims.
func ForAgent(c *config.Config, v detect.Verdict, env proc.Env) Agent {
	s := c.For(v.ID)
	kept := func(name string) bool { return slices.Contains(s.Keep, name) }
	a := Agent{
		Name:        cmp.Or(v.ID, v.Name),
		Prompt:      s.Prompt,
		PlainPrompt: !s.KeepPrompt && (v.Module == nil || !v.Module.OwnPrompt),
		SkipRC:      s.SkipRC,
		Env:         variables(s, env),
		Drop:        slices.DeleteFunc(slices.Concat(standardCommands, s.Drop), kept),
		Keep:        s.Keep,
		Wrap:        slices.DeleteFunc([]string{"sudo", "less", "more"}, kept),
	}
	if s.Guard.Enabled {
		a.Guard = Guard{Enabled: true, Deny: s.Guard.Deny, ConfigDir: c.Dir, Protects: len(s.Guard.Protect) > 0}
		a.Guard.ShimsOnPath = v.Module != nil && v.Module.ExportsOnly
		for _, program := range GuardedPrograms {
			if !slices.Contains(a.Wrap, program) {
				a.Wrap = append(a.Wrap, program)
			}
		}
	}
	return a
}

// Denied returns the programs that the user's deny prefixes start with.
func (g Guard) Denied() (programs []string) {
	for _, prefix := range g.Deny {
		programs = append(programs, prefix[0])
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}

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
