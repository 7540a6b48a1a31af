package main

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/install/update"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/shells"
)

type cli struct {
	Setup      setupCmd      `cmd:"" group:"Set up" help:"Add agentsh to your startup files, or remove it."`
	Init       initCmd       `cmd:"" group:"Set up" help:"Print the script that prepares a shell."`
	Launch     runCmd        `cmd:"" group:"Set up" name:"run" help:"Start an agent so that all it runs is reached."`
	Doctor     doctorCmd     `cmd:"" group:"Set up" help:"Check the installation in your real shells."`
	Explain    explainCmd    `cmd:"" group:"Set up" help:"Show the verdict, its evidence, and what the shell gets."`
	Off        offCmd        `cmd:"" group:"Set up" help:"Give an agent's shell back to a person."`
	On         onCmd         `cmd:"" group:"Set up" help:"Make it the agent's shell again."`
	Event      eventCmd      `cmd:"" group:"Set up" help:"Record what an agent's own hook reports."`
	Update     updateCmd     `cmd:"" group:"Set up" help:"Fast-forward and rebuild the checkout that agentsh runs from."`
	Completion completionCmd `cmd:"" group:"Set up" help:"Print completions for a shell."`
	Version    versionCmd    `cmd:"" group:"Set up" help:"Print the version."`

	Status statusCmd `cmd:"" group:"See and take back" help:"Tell whether this project is covered, and how far back."`
	Log    logCmd    `cmd:"" group:"See and take back" help:"List what agents have changed, destroyed and been refused."`
	Diff   diffCmd   `cmd:"" group:"See and take back" help:"Show what has changed since an agent began."`
	Show   showCmd   `cmd:"" group:"See and take back" help:"Show one step, kept deletion or refusal."`
	Rewind rewindCmd `cmd:"" group:"See and take back" help:"Make the project's files what they were at a moment."`
	Undo   undoCmd   `cmd:"" group:"See and take back" help:"Take back a deletion, a rewind, one step, or one path."`

	Guard guardCmd `cmd:"" group:"Rules" help:"Tell whether the guard would refuse a command. Runs nothing."`
	Allow allowCmd `cmd:"" group:"Rules" help:"Let one refused command through, once."`

	Detect      detectCmd      `cmd:"" group:"For tool authors" help:"Tell whether an agent is running this command."`
	Output      outputCmd      `cmd:"" group:"For tool authors" help:"Tell whether stdout goes straight to an agent."`
	Interactive interactiveCmd `cmd:"" group:"For tool authors" help:"Tell whether a script may ask a question."`
	Providers   providersCmd   `cmd:"" group:"For tool authors" help:"List the agents that a repository is set up for."`
	Agents      agentsCmd      `cmd:"" group:"For tool authors" help:"List the known agents and how each is detected."`

	Moments momentsCmd `cmd:"" hidden:"" help:"Print the ids and times that the completions offer."`
	Man     manCmd     `cmd:"" hidden:"" help:"Print the manual page."`

	ShowVersion kong.VersionFlag `name:"version" help:"Print the version."`
}

const description = `Give AI coding agents a plain shell that never waits, and leave a person's alone.

Examples:

    agentsh setup
    AGENTSH_MODE=agent zsh
    agentsh log
    agentsh diff
    agentsh rewind start`

// exactStrings replaces kong's own decoder, which goes through JSON and so changes a file name that is not UTF-8.
var exactStrings = kong.KindMapper(reflect.String, kong.MapperFunc(decodeString))

func decodeString(context *kong.DecodeContext, target reflect.Value) error {
	token, err := context.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

func newParser() (*kong.Kong, error) {
	return kong.New(&cli{},
		kong.Name("agentsh"),
		exactStrings,
		kong.Description(description),
		kong.Vars{"version": versionLine(), "shells": strings.Join(shells.Names(), ",")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}

// parseDiffAlone returns nil for any other command, and for a line that needs help or an error from the whole model.
// Not building that saves 1 ms, where all of `git diff` takes 5.
func parseDiffAlone(args []string) *kong.Context {
	if len(args) == 0 || args[0] != "diff" {
		return nil
	}
	parser, err := kong.New(&diffCmd{}, kong.NoDefaultHelp(), exactStrings)
	if err != nil {
		return nil
	}
	context, err := parser.Parse(args[1:])
	if err != nil {
		return nil
	}
	return context
}

func parseAndRun(args []string) error {
	if context := parseDiffAlone(args); context != nil {
		return context.Run()
	}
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
	findStandInsFor(context.Command())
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
