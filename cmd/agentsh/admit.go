package main

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/envvar"
	"github.com/agentsh/agentsh/internal/undo"
)

// judge logs and returns the refusal of a command, unless the user has approved it.
func (s *situation) judge(agent string, caller detect.Caller, argv []string) error {
	g, store, dir := s.guard(agent), s.store(agent), workingDir()
	g.ForScript = caller == detect.Script
	refusal := g.Check(dir, argv)
	if refusal == nil || os.Getenv(envvar.Judged) == argv[0] {
		return nil
	}
	entry := undo.Entry{Agent: agent, Dir: undo.Path(dir), Command: refusal.Command, Outcome: undo.Refused, Why: refusal.Loss, Fingerprint: undo.Fingerprint(dir, argv)}
	if store.TakeApproval(entry.Fingerprint) {
		program, _, _ := strings.Cut(refusal.Command, " ")
		return os.Setenv(envvar.Judged, program)
	}
	for _, path := range refusal.Paths {
		entry.Paths = append(entry.Paths, undo.Path(path))
	}
	// The refusal stands even if it cannot be logged.
	if store.Note(&entry) != nil {
		return s.refuse(refusal)
	}
	return exitError{exitRefused, fmt.Errorf("%sIf it is really needed, ask the user to run this in a terminal of their own, and then repeat the command:\nagentsh allow %s", refusal.Message(), entry.ID)}
}

// keep saves what a command is about to destroy.
func (s *situation) keep(agent string, caller detect.Caller, argv []string) {
	g, store, dir := s.guard(agent), s.store(agent), workingDir()
	if g.ForScript = caller == detect.Script; !store.Enabled {
		return
	}
	loss, command := g.Loses(dir, argv)
	if command == "" {
		return
	}
	if notice := store.Keep(undo.Entry{Agent: agent, Dir: undo.Path(dir), Command: command}, loss); notice != "" {
		// A closed pipe must not stop the command. Unlike ignoring the signal, this does not pass to the program.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		fmt.Fprintln(os.Stderr, "agentsh:", notice)
	}
}
