package main

import (
	"encoding/base64"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells"
)

// This file is the protocol between the scripts and the binary. Hooks and running
// shells outlive an update, so every later binary must take all of it.
//
//	init SHELL [FLAG...]     prints a script for the shell to evaluate
//	  --hook=FILE            the hook is asking; only strong markers count
//	  --config-dir=DIR       the configuration folder of the last `agentsh setup`
//	  --at=PLACE             what read the hook: agentsh-top, -end, -plugin or -conf; empty for BASH_ENV
//	  --pid=N --flags=$-     the shell's pid, and its flags, of which i counts
//	  --after-plugins        the shell's own detection has run
//	  --again=REASON         the shell is an agent's already, and
//	                           rc     an rc file begins, which needs all of the script
//	                           files  a startup file has changed the environment
//	                           path   a command has changed PATH, or entered a project;
//	                                  AGENTSH_LINE may hold a line that is about to
//	shim PROGRAM [ARG...]    does what the shim of that name does
//	guard --agent=ID --config-dir=DIR -- COMMAND...
//	guard --agent=ID --config-dir=DIR --stdin
//	                         judges a command that the agent typed; on stdin, NUL ends each word
//	guard --agent=ID --config-dir=DIR --admit
//	                         as --stdin, but in base64, and keeps what the command destroys
//	sudo [ARG...]            becomes a sudo that never asks; for shells of release 0d45bb9
//
// These lines, and the plainest ones of `guard` and `output`, do not go through
// kong: building its model would slow every shell.

// byName returns what to do if the binary was started through a link, or nil.
func byName(argv []string) func() error {
	switch name, args := proc.ProgramName(argv[0]), argv[1:]; {
	case name == profile.Editor, name == profile.GitEditor, name == profile.SequenceEditor:
		return func() error { return edit(name, args) }
	case name == profile.Pager:
		return func() error { return page(args) }
	case name == profile.Askpass:
		return func() error { return askpass(strings.Join(args, " ")) }
	case guard.StartedAsShim(argv[0]):
		return func() error { return runShim(name, args, true) }
	}
	return nil
}

// byWire returns the command for one of the lines above, or nil.
func byWire(args []string) func() error {
	if len(args) == 0 {
		return nil
	}
	switch rest := args[1:]; {
	case args[0] == "init":
		return wiredInit(rest)
	case args[0] == "guard":
		return wiredGuard(rest)
	case args[0] == "shim" && len(rest) > 0:
		return func() error { return runShim(rest[0], rest[1:], false) }
	case args[0] == "sudo":
		return func() error { return startReal("sudo", rest, false, guard.CureFor("sudo", rest)) }
	case args[0] == "output" && (len(rest) == 0 || len(rest) == 1 && rest[0] == "--json"):
		return (&outputCmd{JSON: len(rest) == 1}).Run
	}
	return nil
}

func wiredInit(args []string) func() error {
	if len(args) == 0 || shells.Named(args[0]) == nil {
		return nil
	}
	c := &initCmd{Shell: args[0]}
	for _, arg := range args[1:] {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--hook":
			c.hook = value
		case "--config-dir":
			c.configDir = value
		case "--at":
			c.at = value
		case "--again":
			c.again = value
		case "--pid":
			c.pid, _ = strconv.Atoi(value)
		case "--flags":
			c.interactive = strings.Contains(value, "i")
		case "--after-plugins":
			c.afterPlugins = true
		default:
			return nil
		}
	}
	return c.Run
}

func wiredGuard(args []string) func() error {
	if len(args) > 1 && args[0] == "--" {
		return (&guardCmd{Command: args}).Run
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
		dirs, argv := places.LocateAtStart(os.LookupEnv), args[3:]
		dirs.Config = configDir
		admits := args[2] == "--admit"
		if args[2] == "--stdin" || admits {
			words, err := io.ReadAll(os.Stdin)
			if admits && err == nil {
				words, err = base64.StdEncoding.DecodeString(strings.TrimPrefix(string(words), files.ByteOrderMark))
			}
			if err != nil {
				return err
			}
			argv = strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")
		}
		if len(argv) == 0 {
			return nil
		}
		s := loadFrom(dirs)
		err := s.judge(agent, detect.Agent, argv)
		if err == nil && admits {
			s.keep(agent, detect.Agent, argv)
		}
		return err
	}
}
