package main

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// finish ends the program with the outcome of the command that args name.
func finish(args []string, err error) {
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
	end := exit.Of(err)
	switch {
	case end.Err == nil:
	case asJSON:
		_ = names.WriteJSON(os.Stderr, map[string]string{"error": end.Err.Error()})
	default:
		fmt.Fprintln(os.Stderr, exit.Message(end.Err))
	}
	return end.Code
}

func printJSON(value any) error { return names.WriteJSON(os.Stdout, value) }

// warn prints a problem that does not end the program.
func warn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, exit.Message(err))
	}
}
