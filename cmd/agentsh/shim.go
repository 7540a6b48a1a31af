package main

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/profile"
)

// exit codes of a shell for a program that cannot be started.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

// runShim stands in for the program that argv[0] names.
func runShim(argv []string) error {
	argv[0] = filepath.Base(argv[0])
	if s := load(); s.TypedByAgent() {
		if err := judge(s.dirs, s.config.For(os.Getenv(profile.AgentVariable)), argv); err != nil {
			return err
		}
		if argv[0] == "sudo" {
			return runSudo(argv[1:])
		}
	}
	return execReal(argv)
}

// runSudo is sudo that fails where it would wait for a password.
func runSudo(args []string) error {
	return execReal(append([]string{"sudo"}, guard.NeverAsking(args)...))
}

// execReal becomes the program, and returns only if that fails.
func execReal(argv []string) error {
	program := guard.RealProgram(argv[0])
	if program == "" {
		return exitError{exitNotFound, fmt.Errorf("%s: command not found", argv[0])}
	}
	return exitError{exitCannotRun, fmt.Errorf("%s: %w", program, syscall.Exec(program, argv, os.Environ()))}
}
