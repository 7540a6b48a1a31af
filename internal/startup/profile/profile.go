// Package profile says what to change in a shell, in no shell's syntax.
package profile

import (
	"cmp"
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
	// StandIns, if not empty, is the folder of the files that stand in for the user's own
	// and the hook together. Only the binary can make one.
	StandIns string
	// Shared: other programs use the name too, so a value that is no path stays.
	Shared bool
}

// Person is what a person's shell gets.
type Person struct {
	Install
	Env Changes
	// ReadsNoRC leaves out all that only a shell which reads an rc file needs.
	ReadsNoRC bool
	// AskPlugins runs the shell's own detection, after sourcing Plugins.
	AskPlugins bool
	Plugins    []string
	AutoUpdate bool
}

// Identity is an agent, with the user's settings for it.
type Identity struct {
	config.Settings
	Name   string
	Module rules.Module
	Dirs   places.Dirs
	// PersonAnswers: the person is at the keyboard of its commands, which may therefore ask.
	PersonAnswers bool
}

// Agent is what an agent's shell gets.
type Agent struct {
	Identity
	Install
	Env Changes
	// Watched are the variables that Env depends on.
	Watched []string
	// FirstPath is the PATH of a login shell before its files ran.
	FirstPath string
	// Judged are the programs whose rules must hold whatever leads PATH.
	Judged []string

	// ReadsNoRC leaves out all that only a shell which reads an rc file needs.
	ReadsNoRC bool
	// IsBare leaves out all that mends aliases, functions and options, since the shell has none.
	IsBare bool
	// InBlock: a startup file has just begun.
	InBlock bool
	// RC says what the startup files hold that would take the shell from the agent.
	RC Hazards
	// CommandOnly: the shell runs one command, and shows no prompt.
	CommandOnly bool
	PlainPrompt bool
	// OnTerminal: the shell's stdin may be a terminal, which a command could wait for.
	OnTerminal bool
	// Input is what its one command gets, for a shell that cannot ask about that itself.
	Input Input

	// Arrival is what a new shell does about its startup files.
	Arrival Arrival

	// TakesSnapshot marks the shell that a harness records, and ReplaysSnapshot one that is
	// about to load the record, which resets PATH.
	TakesSnapshot, ReplaysSnapshot bool
	// Replay is nil unless its line is about to load the exports of an earlier shell.
	Replay *Replay
	// GainsFolders: Env puts more than the shims on PATH.
	GainsFolders bool
}

// Replay says what a shell sets right between those exports and the agent's command.
type Replay struct {
	// Word is eval's argument for that command, as the line writes it.
	Word string
	// Own brings back our variables.
	Own Changes
}

// Arrival says how a shell gets from its startup files to the agent's first command.
type Arrival struct {
	// Returns: once they are done, it goes back to the folder that it started in.
	Returns bool
	// QuietFile is the file that has just begun, if its stdout is to go elsewhere. QuietLogin
	// says the same of the login files that follow.
	QuietFile  string
	QuietLogin bool
	// DropsOutput: elsewhere is nowhere, since stdout and stderr are one. Else it is stderr.
	DropsOutput bool
}

// Input is what a line gets for its stdin.
type Input struct {
	// Closed: it reads end-of-file in the place of the agent's terminal.
	Closed bool
	// Variables keep a program from taking that for a yes. They last as long as the line.
	Variables []envvar.Variable
}

// Relay is what a shell needs to know of its relay; see that package.
type Relay struct {
	Binary, Name string
	// Stdout and Stderr are the pipes for those. An empty one stays as it is.
	Stdout, Stderr string
	Env            Changes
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

// PersonsEnv returns the changes that make env a person's.
func PersonsEnv(c *config.Config, v detect.Verdict, env proc.Env, reach []Reach) Changes {
	changes := leftovers(c, env)
	// Other tools would take this shell for the agent's.
	changes.Set = slices.DeleteFunc(changes.Set, func(set envvar.Variable) bool { return slices.Contains(v.Stale, set.Name) })
	changes.unset(env, slices.Compact(slices.Sorted(slices.Values(v.Stale)))...)
	changes.set(env, envvar.Detected, "false")
	changes.reach(env, reach)
	return changes
}

// Identify returns the agent of a verdict.
func Identify(c *config.Config, v detect.Verdict, dirs places.Dirs) Identity {
	id := Identity{Settings: c.For(v.ID), Name: cmp.Or(v.ID, v.Name), Dirs: dirs}
	if v.Module != nil {
		id.Module = *v.Module
	}
	return id
}

// WantsPlainPrompt is false if the user keeps theirs, or the agent parses one of its own.
func (a *Identity) WantsPlainPrompt() bool { return !a.KeepPrompt && !a.Module.OwnPrompt }

// Dropped returns the names that no alias or function may shadow.
func (a *Identity) Dropped() []string {
	return slices.DeleteFunc(slices.Concat(standardCommands, a.Drop), a.Keeps)
}

// ClosesStdin is false for an agent that can type into a running command.
func (a *Identity) ClosesStdin() bool {
	if a.Stdin != "" {
		return a.Stdin == "closed"
	}
	return !a.Module.TypesInput && !a.PersonAnswers && !a.Keeps("stdin")
}

// History returns the folder for the agent's own history files, or "" to keep the person's.
func (a *Identity) History() string {
	// Without its rc file, a shell would cut the person's history to its default size.
	if a.SkipRC || !a.Keeps("HISTFILE") {
		return cmp.Or(a.Dirs.State, "/dev/null")
	}
	return ""
}

// Keeps reports whether the user keeps an alias, a function, a variable or a program's waiting.
func (a *Identity) Keeps(name string) bool { return slices.Contains(a.Keep, name) }

// KeepsOption reports whether the user keeps a shell option, in any spelling
// and either sense: "noclobber", "NO_CLOBBER" and "clobber" are one option.
func (a *Identity) KeepsOption(option string) bool {
	stem := func(name string) string {
		for name = names.Fold(name); strings.HasPrefix(name, "no"); {
			name = name[len("no"):]
		}
		return name
	}
	return slices.ContainsFunc(a.Keep, func(kept string) bool { return stem(kept) == stem(option) })
}
