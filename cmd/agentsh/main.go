// Command agentsh gives AI coding agents a plain shell that never waits, and
// leaves a person's shell alone.
package main

import (
	"os"

	"github.com/agentsh/agentsh/internal/guard"
)

func main() {
	if guard.StartedAsShim(os.Args[0]) {
		exit(nil, runShim(os.Args))
	}
	if run := shortcut(os.Args[1:]); run != nil {
		exit(os.Args[1:], run())
	}
	exit(os.Args[1:], parseAndRun(os.Args[1:]))
}
