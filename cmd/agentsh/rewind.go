package main

import (
	"errors"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type rewindCmd struct {
	When   string   `arg:"" moment:"" help:"A step's or a session's id, for the moment before it; start, for before the agent began; or a time such as 20m, 2d, 14:05 or yesterday."`
	Paths  []string `arg:"" optional:"" paths:"" help:"Rewind only these."`
	DryRun bool     `short:"n" help:"Say what would change, and change nothing."`
	To     string   `placeholder:"DIR" help:"Write the files into this folder, and leave the project alone."`
	Git    bool     `help:"Put back HEAD, the branches, tags and stashes, what is staged, and git's config and hooks too."`
	All    bool     `help:"Take back what you and others have changed too."`
	Yes    bool     `short:"y" help:"Do not ask."`
	inFolder
}

func (*rewindCmd) Help() string {
	return `It keeps the changes that are known not to be an agent's. ` +
		`It records the present first, so "agentsh undo" takes it back. It moves no ref unless asked.

Examples:

    agentsh rewind start
    agentsh rewind 20m src/app.txt
    agentsh rewind 9b07 --to ~/before`
}

func (c *rewindCmd) Run() error {
	s := startup.LoadAtStart()
	h := s.History()
	if c.Git && c.To != "" {
		return exit.BadInput(errors.New("--git does not go with --to"))
	}
	h.Look()
	defer h.Look()
	request, finish, err := requestFor(s, c.inFolder, c.To, c.DryRun)
	if err != nil {
		return err
	}
	moment, err := h.At(c.When, request.Dir, c.Paths)
	if err != nil {
		return err
	}
	moment.IsPlain, moment.WithGit = c.All, c.Git
	if !c.Yes && !c.DryRun && c.To == "" {
		preview := request
		preview.DryRun = true
		result, shortfall := h.Rewind(moment, preview)
		printResult(s, h, preview, result)
		if result == nil || len(result.With(restore.Restored)) == 0 {
			return shortfall
		}
		warn(shortfall)
		if err := confirm("Rewind?"); err != nil {
			return err
		}
	}
	result, err := h.Rewind(moment, request)
	finish()
	printResult(s, h, request, result)
	return err
}

// Validate keeps a variable that is not set from meaning the most.
func (*rewindCmd) Validate(ctx *kong.Context) error { return refuseEmpty(ctx.Args) }
