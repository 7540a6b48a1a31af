package main

import (
	"os"

	"github.com/agentsh/agentsh/internal/guard"
)

// The lines that shells and scripts send all the time end here, before main.
// Building kong's model would take longer than they do, and even kong's package
// initialisers, which Go runs after this one, take a twentieth of their time.
func init() {
	if len(os.Args) == 0 {
		os.Exit(exitUsage)
	}
	if guard.StartedAsShim(os.Args[0]) {
		exit(nil, runShim(os.Args))
	}
	if run := shortcut(os.Args[1:]); run != nil {
		exit(os.Args[1:], run())
	}
}

// shortcut returns the command for such a line, or nil.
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
