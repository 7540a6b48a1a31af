package main

import (
	"encoding/base64"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/nowait"
	"github.com/agentsh/agentsh/internal/nowait/relay"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// This file is the protocol between the scripts and the binary. It is private: a terminal
// from before an update must still run commands, and need do no more.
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
//	                           path   a command has changed PATH, or entered a project
//	                           replayed  a snapshot has reset PATH, which AGENTSH_FIRST_PATH holds as it was
//	                           line   a typed line is about to run. stdin holds it, a NUL,
//	                                  and the aliases and functions that it may call
//	                           ended  that line is over, and its answer has asked to be told
//	                           input  the same for the one command of a shell on a terminal
//	                         or any bash has read the hook, and
//	                           restart  its command reads BASH_COMMAND
//	shim PROGRAM [ARG...]    does what the shim of that name does
//	guard --agent=ID --config-dir=DIR -- COMMAND...
//	                         judges a command that the agent typed
//	guard --agent=ID --config-dir=DIR --keep COMMAND...
//	                         as with --, and keeps what the command destroys
//	guard --agent=ID --config-dir=DIR --admit
//	                         as --keep, with the command on stdin: in base64, and with a NUL after each word
//	relay start SHELL PID    starts a relay for that shell, whose stdout and stderr it has; prints a script to descriptor 4
//	relay serve NAME PID     is that relay
//	relay flush NAME         waits until it has passed on all that the shell has written
//	upkeep JOB...            does work that no command should wait for
//
// These lines, and the plainest ones of `event`, `guard` and `output`, do not go through
// kong: building its model would slow every shell.

// byName returns what to do if the binary was started through a link, or nil.
func byName(argv []string) func() error {
	switch name, args := proc.ProgramName(argv[0]), argv[1:]; {
	case name == profile.Editor, name == profile.GitEditor, name == profile.SequenceEditor:
		return func() error { return helpers().Edit(name, args) }
	case name == profile.Pager:
		return func() error { return helpers().Page(args) }
	case name == profile.Askpass:
		return func() error { return helpers().Askpass(strings.Join(args, " ")) }
	case shim.IsShim(argv[0]):
		return func() error { return shim.Run(shimdir.Call{Argv0: argv[0]}, args) }
	}
	return nil
}

func helpers() nowait.Helpers {
	settings := config.Load(places.LocateAtStart(os.LookupEnv).Config)
	return nowait.Helpers{Detector: detect.Here(&settings.Catalog), Config: settings}
}

// byWire returns the command for one of the lines above, or nil.
func byWire(args []string) func() error {
	if len(args) == 0 {
		return nil
	}
	switch rest := args[1:]; {
	case args[0] == "init":
		return wiredInit(rest)
	case args[0] == "event":
		return wiredEvent(rest)
	case args[0] == "guard":
		return wiredGuard(rest)
	case args[0] == "shim" && len(rest) > 0:
		return func() error { return shim.Run(shimdir.Call{Argv0: rest[0], ByFunction: true}, rest[1:]) }
	case args[0] == "relay":
		return wiredRelay(rest)
	case args[0] == "upkeep" && len(rest) > 0:
		return func() error { return startup.Upkeep(rest) }
	case args[0] == "output" && (len(rest) == 0 || len(rest) == 1 && rest[0] == "--json"):
		return (&outputCmd{JSON: len(rest) == 1}).Run
	}
	return nil
}

func wiredInit(args []string) func() error {
	if len(args) == 0 || shells.Named(args[0]) == nil {
		return nil
	}
	r := startup.Request{Shell: shells.Named(args[0]), Input: os.Stdin}
	for _, arg := range args[1:] {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--hook":
			r.Hook = value
		case "--config-dir":
			r.ConfigDir = value
		case "--at":
			r.At = startup.Place(value)
		case "--again":
			r.Again = startup.Reason(value)
		case "--pid":
			r.PID, _ = strconv.Atoi(value)
		case "--flags":
			r.Interactive = strings.Contains(value, "i")
		case "--after-plugins":
			r.AfterPlugins = true
		default:
			return nil
		}
	}
	return func() error { return printScript(r) }
}

func wiredRelay(args []string) func() error {
	if len(args) == 2 && args[0] == "flush" {
		return func() error { relay.Flush(relay.Name(args[1])); return nil }
	}
	if len(args) != 3 {
		return nil
	}
	pid, _ := strconv.Atoi(args[2])
	switch shell, canRedirect := shells.Named(args[1]).(shells.Bourne); {
	case args[0] == "serve":
		return func() error { startup.ServeRelay(args[1], pid); return nil }
	case args[0] == "start" && canRedirect:
		return func() error {
			_, err := io.WriteString(os.NewFile(4, "script"), startup.StartRelay(shell, pid))
			return err
		}
	}
	return nil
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
		way := args[2]
		argv, err := wordsOf(way, args[3:])
		if err != nil || len(argv) == 0 {
			return err
		}
		dirs := places.LocateAtStart(os.LookupEnv)
		dirs.Config = configDir
		s, c := startup.LoadFrom(dirs), cmdline.Command{Dir: places.WorkingDir(), Argv: argv}
		if way != "--admit" && way != "--keep" {
			return shim.Judge(s, agent, c)
		}
		_, err = shim.Admit(s, agent, detect.Agent, c)
		return err
	}
}

// wordsOf returns the command of a call of guard, which may come on stdin.
func wordsOf(way string, args []string) ([]string, error) {
	if way != "--admit" {
		return args, nil
	}
	encoded, err := io.ReadAll(os.Stdin)
	if err != nil {
		return nil, err
	}
	words, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(string(encoded), files.ByteOrderMark))
	return strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00"), err
}
