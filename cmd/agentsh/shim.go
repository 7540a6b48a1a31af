package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/envvar"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
)

// runShim stands in for a program: it judges the command, and then becomes it.
// onPath is false if a function of the shell, and not a search of PATH, led here.
func runShim(name string, args []string, onPath bool) error {
	if !detect.InAgentsShell(os.Getenv) || guard.Harmless(name, args) && !hasRules(name) && !guard.InProject(workingDir(), name, args) {
		return startReal(name, args, onPath, guard.Cure{})
	}
	s, agent, argv := loadAtStart(), os.Getenv(envvar.Agent), append([]string{name}, args...)
	// Only a rule can stop this command, and looking at the ancestors takes longer than at the rules.
	if guard.Harmless(name, args) && s.guard(agent).Check(workingDir(), argv) == nil {
		return startReal(name, args, onPath, guard.Cure{})
	}
	caller := s.Caller()
	if caller == detect.Nobody {
		return startReal(name, args, onPath, guard.Cure{})
	}
	if err := s.judge(agent, caller, argv); err != nil {
		return err
	}
	s.keep(agent, caller, argv)
	return startReal(name, args, onPath, s.cure(agent, name, args))
}

// cure returns how to keep a program from waiting, unless someone can answer it.
func (s *situation) cure(agent, name string, args []string) guard.Cure {
	cure := guard.CureFor(name, args)
	if cure.IsZero() || slices.Contains(s.config.For(agent).Keep, name) || s.OnBorrowedTerminal() || s.OnPersonsTerminal() {
		return guard.Cure{}
	}
	stdin, _ := s.World.Processes.Stream(s.World.PID, 0)
	types := os.Getenv(envvar.Stdin) == "open" && stdin.Kind == proc.Terminal
	if cure.Instead != "" && types || cure.TakesKeys && (stdin.Kind == proc.Pipe || stdin.Kind == proc.File) {
		return guard.Cure{}
	}
	cure.Terminal = cure.Terminal && stdin.Kind == proc.Other && os.Getenv(envvar.Stdin) == "closed"
	return cure
}

// hasRules reports whether the user may have a rule for a program. Shells of
// release 0d45bb9 do not say.
func hasRules(name string) bool {
	programs, said := os.LookupEnv(envvar.Rules)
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
	if cure.Instead != "" {
		return fmt.Errorf("%s needs a person at the keyboard, so it was not started; %s", name, cure.Instead)
	}
	if slices.Contains(strings.Fields(os.Getenv(envvar.Changed)), cure.Unset) {
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, cure.Unset+"=") })
	}
	// Programs such as Python look for their own files by this word, and would find the
	// shim. The system's own put it in their messages, where it should be as typed.
	if dir := filepath.Dir(program); dir != "/bin" && dir != "/usr/bin" && !guard.NamesItself(name) {
		name = program
	}
	argv := slices.Concat([]string{name}, cure.Before, args)
	if cure.Piped && proc.IsTerminal(os.Stdout) {
		// os/exec makes a pipe for any writer that is no file.
		return runChild(program, argv, env, os.Stdin, struct{ io.Writer }{os.Stdout})
	}
	if cure.Terminal {
		if tty, err := os.Open("/dev/tty"); err == nil {
			return runChild(program, argv, env, tty, os.Stdout)
		}
	}
	return become(program, argv, env)
}
