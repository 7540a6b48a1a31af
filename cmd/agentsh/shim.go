package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/undo"
)

// runShim stands in for a program: it judges the command, and then becomes it.
// onPath is false if a function of the shell, and not a search of PATH, led here.
func runShim(name string, args []string, onPath bool) error {
	if !detect.InAgentsShell(os.Getenv) || guard.Harmless(name, args) && !hasRules(name) {
		return startReal(name, args, onPath, guard.Cure{})
	}
	s := loadAtStart()
	caller, agent := s.Caller(), os.Getenv(profile.AgentVariable)
	if caller == detect.Nobody {
		return startReal(name, args, onPath, guard.Cure{})
	}
	if err := s.admit(agent, caller, append([]string{name}, args...)); err != nil {
		return err
	}
	cure := guard.CureFor(name, args)
	if !cure.IsZero() && (slices.Contains(s.config.For(agent).Keep, name) || s.OnBorrowedTerminal()) {
		cure = guard.Cure{}
	}
	return startReal(name, args, onPath, cure)
}

// admit logs and returns the refusal of a command, or else keeps what it will destroy.
func (s *situation) admit(agent string, caller detect.Caller, argv []string) error {
	g, store, dir := s.guard(agent), s.store(agent), workingDir()
	g.ForScript = caller == detect.Script
	entry := undo.Entry{Agent: agent, Dir: undo.Path(dir)}
	if refusal := g.Check(dir, argv); refusal != nil {
		entry.Command, entry.Outcome, entry.Why = refusal.Command, undo.Refused, refusal.Loss
		for _, path := range refusal.Paths {
			entry.Paths = append(entry.Paths, undo.Path(path))
		}
		// The refusal stands even if it cannot be logged.
		_ = store.Note(&entry)
		return s.refuse(refusal)
	}
	if !store.Enabled {
		return nil
	}
	loss, command := g.Loses(dir, argv)
	if entry.Command = command; command == "" {
		return nil
	}
	if notice := store.Keep(entry, loss); notice != "" {
		// A closed pipe must not stop the command. Unlike ignoring the signal, this does not pass to the program.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		fmt.Fprintln(os.Stderr, "agentsh:", notice)
	}
	return nil
}

// hasRules reports whether the user may have a rule for a program. Shells of
// release 0d45bb9 do not say.
func hasRules(name string) bool {
	programs, said := os.LookupEnv(profile.RulesVariable)
	return !said || slices.Contains(strings.Fields(programs), name)
}

// startReal runs the program that a shim stands for.
func startReal(name string, args []string, onPath bool, cure guard.Cure) error {
	program, env := guard.Next(name, onPath, func(pid int) bool {
		w := proc.Here()
		return detect.New(&w, &config.Load("").Catalog).WrappedBy(pid)
	})
	if program == "" {
		return exitError{exitNotFound, fmt.Errorf("%s: command not found", names.Show(name))}
	}
	// Programs such as Python look for their own files by this word, and would find the
	// shim. The system's own put it in their messages, where it should be as typed.
	if dir := filepath.Dir(program); dir != "/bin" && dir != "/usr/bin" && !slices.Contains(guard.Shimmed(), name) {
		name = program
	}
	argv := slices.Concat([]string{name}, cure.Before, args)
	if cure.Piped && proc.IsTerminal(os.Stdout) {
		return runPiped(program, argv, env)
	}
	return become(program, argv, env)
}
