package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/basedir"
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
	}
	if len(c.Command) == 0 {
		return badInput(errors.New("guard needs a command, as in: agentsh guard -- rm -rf build"))
	}
	s := load()
	if err := s.config.Err(); err != nil {
		fmt.Fprintln(os.Stderr, message(err))
	}
	return judge(s.dirs, s.Verdict().ID, c.Command)
}

// guardShortcut serves the shell's functions, which know their agent and send
// "--agent=ID -- COMMAND..." or, with NULs after the words, "--agent=ID --stdin".
func guardShortcut(args []string) func() error {
	if len(args) < 2 {
		return nil
	}
	agent, fromShell := strings.CutPrefix(args[0], "--agent=")
	switch {
	case args[0] == "--":
		return (&guardCmd{args}).Run
	case !fromShell:
		return nil
	case args[1] == "--stdin":
		return func() error {
			words, err := io.ReadAll(os.Stdin)
			if err != nil {
				return err
			}
			return judge(basedir.Dirs(), agent, strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00"))
		}
	}
	return func() error { return judge(basedir.Dirs(), agent, args[2:]) }
}

func judge(dirs config.Dirs, agent string, argv []string) error {
	g := guard.Guard{Guard: config.LoadSettings(dirs.Config, agent).Guard, Home: dirs.Home, Personal: basedir.Personal()}
	// Unlike os.Getwd, this gives the real path. In a deleted folder there is none.
	dir, _ := syscall.Getwd()
	refusal := g.Check(dir, argv)
	if refusal == nil {
		return nil
	}
	return exitError{exitRefused, errors.New(refusal.Message(filepath.Join(dirs.Config, config.FileName)))}
}
