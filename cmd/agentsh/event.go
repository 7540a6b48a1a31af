package main

import (
	"os"

	"github.com/agentsh/agentsh/internal/startup"
)

type eventCmd struct {
	Agent string `arg:"" help:"The agent whose hook this is."`
}

func (*eventCmd) Help() string {
	return `The hooks that ` + "`agentsh setup`" + ` gives an agent call this, with their payload on stdin. It only records: it prints nothing, exits 0, and stores no payload.

Examples:

    agentsh event claude <payload.json`
}

func (c *eventCmd) Run() error {
	startup.Event(c.Agent, os.Stdin)
	return nil
}

// wiredEvent takes any words but a call for help, since an exit code of 2 would block the agent's tool.
func wiredEvent(args []string) func() error {
	if len(args) == 0 || args[0] == "--help" || args[0] == "-h" {
		return nil
	}
	return (&eventCmd{Agent: args[0]}).Run
}
