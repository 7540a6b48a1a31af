package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/names"
)

type guardCmd struct {
	Command []string `arg:"" passthrough:"" help:"The command and its arguments, after --."`
}

func (*guardCmd) Help() string {
	return `Exits 0 if the command is allowed in the current directory, and 77 if it is refused.

Examples:

    agentsh guard -- rm -rf ~
    agentsh guard -- git reset --hard`
}

func (c *guardCmd) Run() error {
	if c.Command[0] == "--" {
		c.Command = c.Command[1:]
	} else if flag, _, _ := strings.Cut(c.Command[0], "="); strings.HasPrefix(flag, "-") {
		// kong passes it through, and it would be allowed as an unknown program.
		return badInput(fmt.Errorf("unknown flag %s (see agentsh guard --help)", flag))
	}
	if len(c.Command) == 0 {
		return badInput(errors.New("guard needs a command, as in: agentsh guard -- rm -rf build"))
	}
	if _, err := os.Stat(c.Command[0]); err != nil && strings.ContainsAny(c.Command[0], " \t\n") {
		return badInput(errors.New("guard takes the command as separate words, without quotes around them all, as in: agentsh guard -- rm -rf build"))
	}
	s := loadAtStart()
	if err := s.config.Err(); err != nil {
		fmt.Fprintln(os.Stderr, message(err))
	}
	return s.refuse(s.guard(s.Verdict().ID).Check(workingDir(), c.Command))
}

func (s *situation) guard(agent string) *guard.Guard {
	return &guard.Guard{Guard: s.config.For(agent).Guard, Dirs: s.dirs}
}

// workingDir is a real path, unlike that of os.Getwd. In a deleted folder it is empty.
func workingDir() string {
	dir, _ := syscall.Getwd()
	return dir
}

// refuse turns a refusal, unless it is nil, into the program's outcome.
func (s *situation) refuse(refusal *guard.Refusal) error {
	if refusal == nil {
		return nil
	}
	return exitError{exitRefused, fmt.Errorf("%sIf it is really needed, ask the user, who can run it or add it to `allow` under [guard] in %s.", //nolint:staticcheck // these are sentences
		refusal.Message(), names.Show(filepath.Join(s.dirs.Config, config.FileName)))}
}
