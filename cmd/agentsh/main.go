// A process that lives for a millisecond has no use for these runtime services.
//go:debug decoratemappings=0
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0

// Command agentsh gives AI coding agents a plain shell that never waits, and
// leaves a person's shell alone.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	_ "github.com/agentsh/agentsh/internal/headstart" // for a faster start
	"github.com/agentsh/agentsh/internal/shim"
)

// Exit codes, besides 0 for yes or success.
const (
	exitNo      = 1 // also a failure
	exitUsage   = 2 // also a bad file
	exitRefused = 77
)

// exitError ends the program with a code, and with a message unless err is nil.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }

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

func main() {
	if len(os.Args) == 0 {
		os.Exit(exitUsage)
	}
	if shim.Started(os.Args[0]) {
		os.Exit(report(runShim(os.Args), false))
	}
	args := os.Args[1:]
	run := shortcut(args)
	if run == nil {
		run = func() error { return parseAndRun(args) }
	}
	err := run()
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	os.Exit(report(err, slices.Contains(args, "--json")))
}

// shortcut returns the command for the lines that shells and scripts send all
// the time, or nil. Building kong's model would take longer than they do.
func shortcut(args []string) func() error {
	if len(args) == 0 {
		return nil
	}
	switch rest := args[1:]; args[0] {
	case "init":
		return initShortcut(rest)
	case "guard":
		return guardShortcut(rest)
	case "sudo":
		return func() error { return runSudo(rest) }
	case "output":
		if len(rest) == 0 || len(rest) == 1 && rest[0] == "--json" {
			return (&outputCmd{JSON: len(rest) == 1}).Run
		}
	}
	return nil
}

func report(err error, asJSON bool) int {
	if err == nil {
		return 0
	}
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
