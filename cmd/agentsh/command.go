package main

// All are the commands, with the tags that kong reads.
type All struct {
	Init        initCmd        `cmd:"" help:"Print the script that prepares a shell."`
	Setup       setupCmd       `cmd:"" help:"Add agentsh to your startup files, or remove it."`
	Doctor      doctorCmd      `cmd:"" help:"Check the installation in your real shells."`
	Detect      detectCmd      `cmd:"" help:"Tell whether an agent is running this command."`
	Explain     explainCmd     `cmd:"" help:"Show the verdict, its evidence, and what the shell gets."`
	Agents      agentsCmd      `cmd:"" help:"List the known agents and how each is detected."`
	Off         offCmd         `cmd:"" help:"Give an agent's shell back to a person."`
	Guard       guardCmd       `cmd:"" help:"Tell whether the guard would refuse a command. Runs nothing."`
	Output      outputCmd      `cmd:"" help:"Tell whether stdout goes straight to an agent."`
	Interactive interactiveCmd `cmd:"" help:"Tell whether a script may ask a question."`
	Providers   providersCmd   `cmd:"" help:"List the agents that a repository is set up for."`
	Update      updateCmd      `cmd:"" help:"Fast-forward and rebuild the checkout that agentsh runs from."`
}
