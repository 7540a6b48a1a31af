// A process that lives for a millisecond has no use for these runtime services.
//go:debug decoratemappings=0
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0

// Command agentsh gives AI coding agents a plain shell that never waits, and
// leaves a person's shell alone.
package main

import (
	"os"

	_ "github.com/agentsh/agentsh/internal/headstart" // for a faster start
)

// main is not reached for the lines that package command takes a shortcut for.
func main() { exit(os.Args[1:], parseAndRun(os.Args[1:])) }
