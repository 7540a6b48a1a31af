package startup

// Kind is what a starting shell is for. Everything that it gets follows from this.
type Kind int

const (
	// Persons is a person's shell. It gets AGENT_DETECTED=false and the way for agents to the hook.
	Persons Kind = iota
	// PersonsScript runs a file for a person, and gets nothing.
	PersonsScript
	// Nested was started by a program in an agent's shell, such as make. It has inherited all that it needs.
	Nested
	// NestedLogin is such a shell whose login files may take the shims off PATH.
	NestedLogin
	// Script runs a file for an agent, and gets only the verdict.
	Script
	// Errand was started by a harness for its own sake or the person's, and gets only the verdict.
	Errand
	// Supervisor is a harness's own shell, which starts the one for a command.
	Supervisor
	// Snapshot is the shell whose functions and options a harness records for later commands.
	Snapshot
	// Command runs one command of an agent's, or those that its harness feeds it.
	Command
	// TurnedOff is a Command that has run `agentsh off`. It is a person's, but for the guard and undo.
	TurnedOff
	// Terminal is an agent's shell with a prompt.
	Terminal
)

// Traits are what decides the Kind.
type Traits struct {
	IsAgent bool
	// Caught: the hook has found the shell about to run a command or a script. Else it
	// reads an rc file, or its user has asked for agentsh by name.
	Caught bool
	// The shell's own arguments: -i, -c, a file, -l.
	Interactive, HasCommand, HasFile, Login bool
	// AlwaysReadsRC: it reads its rc file for a script too.
	AlwaysReadsRC bool
	// ReadsStdin: its arguments could be read, and name neither a command nor a file.
	ReadsStdin bool
	// ByHarness: its parent is a harness. InAgentsShell: it lies below another shell of the agent's.
	ByHarness, InAgentsShell bool
	// WasAgents: this very process has been an agent's shell until now.
	WasAgents bool
	// What the agent's module tells of it.
	Supervises, OnErrand, TakesSnapshot bool
}

// KindOf tells what a starting shell is for.
func KindOf(shell Traits) Kind {
	switch {
	case shell.Caught && shell.InAgentsShell && shell.Login:
		return NestedLogin
	case shell.Caught && shell.InAgentsShell:
		return Nested
	case !shell.IsAgent:
		return personsKind(shell)
	case shell.Supervises:
		return Supervisor
	case shell.runsScript():
		return Script
	case shell.OnErrand:
		return Errand
	case shell.TakesSnapshot:
		return Snapshot
	case shell.hasPrompt():
		return Terminal
	}
	return Command
}

func personsKind(shell Traits) Kind {
	switch {
	case shell.runsScript():
		return PersonsScript
	case shell.WasAgents && !shell.hasPrompt():
		return TurnedOff
	}
	return Persons
}

func (shell Traits) runsScript() bool {
	switch {
	case shell.Interactive || shell.HasCommand:
		return false
	case shell.HasFile:
		return shell.Caught || shell.AlwaysReadsRC
	}
	// A shell that its harness feeds through a pipe runs the agent's commands, and no script.
	return shell.Caught && shell.ReadsStdin && !shell.ByHarness
}

func (shell Traits) hasPrompt() bool {
	switch {
	case shell.HasCommand:
		// PowerShell's -NoExit shows a prompt after the command.
		return shell.AlwaysReadsRC && shell.Interactive
	case shell.Caught:
		return false
	}
	return true
}
