package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard"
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
	s := load()
	if err := s.config.Err(); err != nil {
		fmt.Fprintln(os.Stderr, message(err))
	}
	return judge(s.dirs, s.config.For(s.Verdict().ID), c.Command)
}

// guardShortcut also serves the shell's functions. They send "--agent=ID
// --config-dir=DIR", and then "-- COMMAND..." or, with NULs after the words, "--stdin".
func guardShortcut(args []string) func() error {
	if len(args) > 1 && args[0] == "--" {
		return (&guardCmd{args}).Run
	}
	if len(args) < 3 {
		return nil
	}
	agent, hasAgent := strings.CutPrefix(args[0], "--agent=")
	configDir, hasDir := strings.CutPrefix(args[1], "--config-dir=")
	if !hasAgent || !hasDir {
		return nil
	}
	return func() error {
		dirs, argv := config.Locate(os.LookupEnv), args[3:]
		dirs.Config = configDir
		if args[2] == "--stdin" {
			words, err := io.ReadAll(os.Stdin)
			if err != nil {
				return err
			}
			argv = strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")
		}
		return judge(dirs, config.LoadSettings(configDir, agent), argv)
	}
}

func judge(dirs config.Dirs, settings config.Settings, argv []string) error {
	g := guard.Guard{Guard: settings.Guard, Home: dirs.Home, Personal: dirs.Personal()}
	// Unlike os.Getwd, this gives the real path. In a deleted folder there is none.
	dir, _ := syscall.Getwd()
	refusal := g.Check(dir, argv)
	if refusal == nil {
		return nil
	}
	return exitError{exitRefused, errors.New(refusal.Message(filepath.Join(dirs.Config, config.FileName)))}
}
