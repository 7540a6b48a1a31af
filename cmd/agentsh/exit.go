package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// exit codes, besides 0 for yes or success.
const (
	exitNo      = 1 // also a failure
	exitUsage   = 2 // also a bad file
	exitRefused = 77
	// These two are a shell's, for a program that cannot be started.
	exitCannotRun = 126
	exitNotFound  = 127
)

// exitError ends the program with a code, and with a message unless err is nil.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }

// badInput makes err, unless it is nil, end the program as bad usage does.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return exitError{exitUsage, err}
}

// answer is the result of a command that asks a question.
func answer(yes bool) error {
	if yes {
		return nil
	}
	return exitError{code: exitNo}
}

// exit ends the program with the outcome of the command that args name.
func exit(args []string, err error) {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	os.Exit(report(err, slices.Contains(args, "--json")))
}

func report(err error, asJSON bool) int {
	if err == nil {
		return 0
	}
	// The exit code is the answer, whether or not anyone reads stderr.
	signal.Ignore(syscall.SIGPIPE)
	exit := exitError{exitNo, err}
	errors.As(err, &exit)
	switch {
	case exit.err == nil:
	case asJSON:
		_ = json.NewEncoder(os.Stderr).Encode(map[string]string{"error": exit.err.Error()})
	default:
		fmt.Fprintln(os.Stderr, message(exit.err))
	}
	return exit.code
}

// message puts the program's name before each of the joined errors.
func message(err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var lines []string
		for _, each := range joined.Unwrap() {
			lines = append(lines, message(each))
		}
		return strings.Join(lines, "\n")
	}
	return "agentsh: " + err.Error()
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
