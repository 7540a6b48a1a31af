package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/names"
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
	s := loadAtStart()
	g := s.guard(s.Verdict().ID)
	policy, problems := g.Policy(workingDir())
	if problems = errors.Join(s.config.Err(), problems); problems != nil {
		fmt.Fprintln(os.Stderr, message(problems))
	}
	if c.Packs {
		return listPacks(g, policy)
	}
	argv, err := passedThrough(c.Command, "guard", "agentsh guard -- rm -rf build")
	if err != nil {
		return err
	}
	if _, err := os.Stat(argv[0]); err != nil && strings.ContainsAny(argv[0], " \t\n") {
		return badInput(errors.New("guard takes the command as separate words, without quotes around them all, as in: agentsh guard -- rm -rf build"))
	}
	return s.refuse(g.Check(workingDir(), argv))
}

func (s *situation) guard(agent string) *guard.Guard {
	return &guard.Guard{Guard: s.config.For(agent).Guard, Dirs: s.dirs}
}

// refuse turns a refusal, unless it is nil, into the program's outcome.
func (s *situation) refuse(refusal *guard.Refusal) error {
	if refusal == nil {
		return nil
	}
	return exitError{exitRefused, fmt.Errorf("%sIf it is really needed, ask the user, who can run it or add it to `allow` under [guard] in %s.", //nolint:staticcheck // these are sentences
		refusal.Message(), names.Show(filepath.Join(s.dirs.Config, config.FileName)))}
}
