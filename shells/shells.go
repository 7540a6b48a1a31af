// Package shells owns all that differs between shells: quoting, scripts, startup
// files, the blocks in them, and completions. No other package asks for a
// shell's name, so a new shell is a new folder and a word in known.
package shells

import (
	"runtime"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/bash"
	"github.com/agentsh/agentsh/shells/fish"
	"github.com/agentsh/agentsh/shells/internal/script"
	"github.com/agentsh/agentsh/shells/pwsh"
	"github.com/agentsh/agentsh/shells/sh"
	"github.com/agentsh/agentsh/shells/zsh"
)

// The types that the shells share with their callers.
type (
	File    = script.File
	Block   = script.Block
	Command = script.Command
	Word    = script.Word
	Start   = script.Start
)

// Shell is one shell. Whatever a profile holds arrives in its scripts as text.
type Shell interface {
	Name() string
	// Quote returns one word that stands for text, which may hold any byte but NUL.
	Quote(text string) string

	// Exports, Warning, Person, Agent and Hook return scripts. A warning is
	// printed once, and unless it is for the agent, only by an interactive shell.
	Exports(c profile.Changes) string
	Warning(message string, forAgent bool) string
	Person(p *profile.Person) string
	Agent(a *profile.Agent) string
	Hook(h *profile.Hook) string
	Completion(commands []Command) string

	// StartupFiles lists the files that should have blocks, or may have from earlier.
	StartupFiles(dirs places.Dirs) []File
	// Reads returns the user's files that the shell may run as it starts, and their
	// folder, as far as that can be told without asking the shell.
	Reads(dirs places.Dirs) (folder string, paths []string)
	// Lines returns the lines of a block, and then each earlier form of them.
	Lines(b Block) [][]string
	// Starts returns the ways in which agents have this shell run `agentsh doctor
	// --report`, followed by the names that it has dropped. The first is interactive.
	Starts(binary string) []Start
}

// Bourne is what bash and zsh, in which agents run their commands, can do beyond that.
type Bourne interface {
	// Input answers a shell that asks about each line before it runs, and can close its stdin.
	Input(in profile.Input) string

	// AskForRelay returns a script that calls `agentsh relay start`, and UseRelay the answer to that.
	AskForRelay(binary string) string
	UseRelay(r profile.Relay) string

	// FilesAtStart returns the first of the user's files that it runs by itself, or "", and the login files after that.
	FilesAtStart(dirs places.Dirs, isLogin, isInteractive bool) (first string, login []string)
	// Shapers returns what can give it an alias, a function or an option when it runs one command: the
	// starts of entries in its environment, and files.
	Shapers(dirs places.Dirs) (variables, paths []string)
	// RunQuietly returns a script for the top block of a.QuietFile, which runs that file in its place, or "".
	RunQuietly(p *proc.Process, a profile.Arrival) string

	// Trace returns the arguments with which it runs its rc file, and prints
	// "agentsh-trace:LINE:FILE>" to stderr before each command.
	Trace() []string
}

// A misspelt method would otherwise take all of that from a shell, without an error.
var _, _ Bourne = bash.Shell{}, zsh.Shell{}

// LineEnder is a shell that can tell when a typed line is over.
type LineEnder interface {
	// AwaitEnd returns a script that has it do so for the line that is about to run.
	// A terminal from an earlier release must be able to run that too.
	AwaitEnd() string
}

var _, _, _, _ LineEnder = bash.Shell{}, zsh.Shell{}, fish.Shell{}, pwsh.Shell{}

// Reacher is a shell that reads the file which a variable names.
type Reacher interface {
	Reach(hook string) profile.Reach
}

// NameLender is a shell with special variables whose names are ordinary in bash. It can lend them to its one command.
type NameLender interface {
	SpecialNames() []string
	// RestartLending returns a script that replaces the process with one that lends them to
	// its command, or "" if it is such a one, or that cannot be done safely.
	RestartLending(p *proc.Process, names []string) string
	// Unwrapped returns the command that such a process was first given.
	Unwrapped(command string) string
}

// Leader is a shell whose login files may take the shims off the front of PATH after the hook has run.
type Leader interface {
	// LeadAfterFiles returns a script that puts them back once the files are done.
	LeadAfterFiles() string
}

// Restarter is a shell that does not get over having read the hook, for some commands.
type Restarter interface {
	// Restart returns a script that replaces the process with one that reads the hook
	// as a part of its command, or "" if that cannot be done safely.
	Restart(p *proc.Process, environ proc.Env) string
}

// Compiler is a shell that reads a compiled form of its hook, if there is one.
type Compiler interface {
	Compiled(hook string) (path string)
	Compile(hook string, text []byte) ([]byte, error)
}

func known() []Shell {
	return []Shell{zsh.Shell{}, bash.Shell{}, fish.Shell{}, pwsh.Shell{}, sh.Shell{}}
}

// All returns the shells that agentsh prepares on this system. On Windows the others run
// in an emulation such as Git Bash, whose pids and PATH are not those that the binary sees.
func All() []Shell {
	if runtime.GOOS == "windows" {
		return []Shell{pwsh.Shell{}}
	}
	return known()
}

// Named returns the shell of that name, or nil.
func Named(name string) Shell {
	for _, shell := range known() {
		if shell.Name() == name {
			return shell
		}
	}
	return nil
}

// Names returns the names of the supported shells.
func Names() (names []string) {
	for _, shell := range known() {
		names = append(names, shell.Name())
	}
	return names
}
