package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/exit"
	"github.com/agentsh/agentsh/internal/update"
	"github.com/agentsh/agentsh/shells"
)

type cli struct {
	Init        initCmd        `cmd:"" help:"Print the script that prepares a shell."`
	Setup       setupCmd       `cmd:"" help:"Add agentsh to your startup files, or remove it."`
	Launch      runCmd         `cmd:"" name:"run" help:"Start an agent so that all it runs is reached."`
	Doctor      doctorCmd      `cmd:"" help:"Check the installation in your real shells."`
	Detect      detectCmd      `cmd:"" help:"Tell whether an agent is running this command."`
	Explain     explainCmd     `cmd:"" help:"Show the verdict, its evidence, and what the shell gets."`
	Agents      agentsCmd      `cmd:"" help:"List the known agents and how each is detected."`
	Off         offCmd         `cmd:"" help:"Give an agent's shell back to a person."`
	On          onCmd          `cmd:"" help:"Make it the agent's shell again."`
	Guard       guardCmd       `cmd:"" help:"Tell whether the guard would refuse a command. Runs nothing."`
	Allow       allowCmd       `cmd:"" help:"Let one refused command through, once."`
	Log         logCmd         `cmd:"" help:"List what agents have destroyed, and what was refused."`
	Undo        undoCmd        `cmd:"" help:"Bring back what an agent's command destroyed."`
	Output      outputCmd      `cmd:"" help:"Tell whether stdout goes straight to an agent."`
	Interactive interactiveCmd `cmd:"" help:"Tell whether a script may ask a question."`
	Providers   providersCmd   `cmd:"" help:"List the agents that a repository is set up for."`
	Update      updateCmd      `cmd:"" help:"Fast-forward and rebuild the checkout that agentsh runs from."`
	Completion  completionCmd  `cmd:"" help:"Print completions for a shell."`
	Version     versionCmd     `cmd:"" help:"Print the version."`
	Man         manCmd         `cmd:"" hidden:"" help:"Print the manual page."`

	ShowVersion kong.VersionFlag `name:"version" help:"Print the version."`
}

const description = `Give AI coding agents a plain shell that never waits, and leave a person's alone.

Examples:

    agentsh setup
    eval "$(agentsh init zsh)"
    AGENTSH_MODE=agent zsh
    agentsh explain`

func newParser() (*kong.Kong, error) {
	return kong.New(&cli{},
		kong.Name("agentsh"),
		kong.Description(description),
		kong.Vars{"version": versionLine(), "shells": strings.Join(shells.Names(), ",")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}

func parseAndRun(args []string) error {
	parser, err := newParser()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		parser.Stdout, parser.Exit = os.Stderr, func(int) { os.Exit(exit.Usage) }
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	context, err := parser.Parse(args)
	if err != nil {
		return exit.BadInput(fmt.Errorf("%w (see agentsh --help)", err))
	}
	return context.Run()
}

type versionCmd struct{}

func versionLine() string { return "agentsh " + update.Version() }

func (versionCmd) Run() error {
	_, err := fmt.Println(versionLine())
	return err
}

// passedThrough returns the command among the words that kong has not looked at.
func passedThrough(words []string, name, example string) ([]string, error) {
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	} else if flag, _, _ := strings.Cut(append(words, "")[0], "="); strings.HasPrefix(flag, "-") {
		return nil, exit.BadInput(fmt.Errorf("unknown flag %s (see agentsh %s --help)", flag, name))
	}
	if len(words) == 0 {
		return nil, exit.BadInput(fmt.Errorf("%s needs a command, as in: %s", name, example))
	}
	return words, nil
}
