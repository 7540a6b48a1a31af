package main

import (
	"errors"
	"os"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type guardCmd struct {
	Packs   bool     `help:"List the packs of rules, and try their examples."`
	Command []string `arg:"" optional:"" passthrough:"" help:"The command and its arguments, after --."`
}

func (*guardCmd) Help() string {
	return `Exits 0 if the command is allowed in the current directory, and 77 if it is refused.

Examples:

    agentsh guard -- rm -rf ~
    agentsh guard -- git reset --hard
    agentsh guard --packs`
}

func (c *guardCmd) Run() error {
	s := startup.LoadAtStart()
	p := policy.For(s.Verdict().ID, s.Config, s.Dirs)
	lists, problems := p.In(places.WorkingDir())
	warn(errors.Join(s.Config.Err(), problems))
	if c.Packs {
		return listPacks(p, lists)
	}
	argv, err := passedThrough(c.Command, "guard", "agentsh guard -- rm -rf build")
	if err != nil {
		return err
	}
	if _, err := os.Stat(argv[0]); err != nil && strings.ContainsAny(argv[0], " \t\n") {
		return exit.BadInput(errors.New("guard takes the command as separate words, without quotes around them all, as in: agentsh guard -- rm -rf build"))
	}
	command := cmdline.Command{Dir: places.WorkingDir(), Argv: argv}
	return shim.Refuse(s, (&guard.Guard{Policy: p}).Examine(command).Refusal())
}
