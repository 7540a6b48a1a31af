// Package envvar names the environment variables through which an agent's shell
// tells its children what it is.
package envvar

// Variable is a name and its value.
type Variable struct{ Name, Value string }

// Prefix starts the name of each of our variables, but for Detected.
const Prefix = "AGENTSH_"

// What users and other tools read or set.
const (
	Detected = "AGENT_DETECTED" // true or false
	Agent    = "AGENTSH_AGENT"  // the agent's id, or else its name
	Mode     = "AGENTSH_MODE"   // auto, human or agent
)

// Which processes are the agent's.
const (
	ShellPID = "AGENTSH_SHELL_PID"
	// RunPID is the program that `agentsh run` has become.
	RunPID = "AGENTSH_RUN_PID"
	// ErrandPID is a shell that a harness has started for its own sake or the person's.
	ErrandPID = "AGENTSH_ERRAND_PID"
	// StillGuarded names the agent after `agentsh off` in one of its commands, which lifts no rule.
	StillGuarded = "AGENTSH_STILL_GUARDED"
)

// What the agent's shell has changed.
const (
	Changed = "AGENTSH_CHANGED" // the names of the variables, separated by spaces
	// WasPrefix and one of those names holds the earlier value.
	WasPrefix = "AGENTSH_WAS_"
	// StartPrefix and the name of a folder's variable holds the value that the shell started with.
	StartPrefix = "AGENTSH_START_"
	Stdin       = "AGENTSH_STDIN" // one of the values below
	// Relayed identifies a pipe whose content package relay passes on to the harness.
	Relayed = "AGENTSH_RELAYED"
	// OwnBashEnv and OwnEnv hold the user's own BASH_ENV and ENV, which the hooks read first.
	OwnBashEnv = "AGENTSH_BASH_ENV"
	OwnEnv     = "AGENTSH_ENV"
)

// What a command's stdin is, where that would be a terminal.
const (
	StdinClosed  = "closed"
	StdinOpen    = "open"   // the agent can type
	StdinPersons = "person" // the person can
)

// RCDone is exported by a person's shell that has read its rc file. An agent below it has inherited their PATH.
const RCDone = "AGENTSH_RC_DONE"

// What the shims read.
const (
	Shims = "AGENTSH_SHIMS" // their folder
	Rules = "AGENTSH_RULES" // the programs that the user has rules for, separated by spaces
	// Judged names a program that has just been let through, so that the next shim
	// on its way, as behind sudo or a lazy loader, does not refuse it again.
	Judged = "AGENTSH_JUDGED"
	// Trail lists the programs that shims have tried; see shimdir.Next.
	Trail = "AGENTSH_SHIM_TRAIL"
)

// FirstPath is what a script passes to one call of `agentsh init`: the PATH whose folders and order are to stay.
const FirstPath = "AGENTSH_FIRST_PATH"
