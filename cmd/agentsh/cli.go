package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/update"
)

type cli struct {
	All
	Completion completionCmd `cmd:"" help:"Print completions for a shell."`
	Version    versionCmd    `cmd:"" help:"Print the version."`
	Man        manCmd        `cmd:"" hidden:"" help:"Print the manual page."`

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
		kong.Vars{"version": versionLine()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}

func parseAndRun(args []string) error {
	parser, err := newParser()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		parser.Stdout, parser.Exit = os.Stderr, func(int) { os.Exit(exitUsage) }
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	context, err := parser.Parse(args)
	if err != nil {
		return badInput(fmt.Errorf("%w (see agentsh --help)", err))
	}
	return context.Run()
}

type versionCmd struct{}

func versionLine() string { return "agentsh " + update.Version() }

func (versionCmd) Run() error {
	_, err := fmt.Println(versionLine())
	return err
}
