// Command agentsh gives AI coding agents a plain shell that never waits, and
// leaves a person's shell alone.
//
// Each command has a file. wire.go lists what the scripts and the shims send.
package main

import "os"

func main() {
	if run := byName(os.Args); run != nil {
		finish(nil, run())
	}
	args := os.Args[1:]
	if run := byWire(args); run != nil {
		finish(args, run())
	}
	finish(args, parseAndRun(args))
}
