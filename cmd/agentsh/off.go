package main

import (
	"errors"
	"os"

	"github.com/agentsh/agentsh/internal/config/envvar"
)

// offCmd is reached only where the shell's own agentsh function is not.
type offCmd struct{}

func (offCmd) Help() string {
	return `Brings back the prompt, aliases, functions, options and variables, for child shells too.

Examples:

    agentsh off`
}

func (offCmd) Run() error {
	if os.Getenv(envvar.Detected) != "true" {
		return errors.New("this is not an agent's shell, so there is nothing to turn off")
	}
	return errors.New("only the agent's shell can turn itself off: type `agentsh off` there, with no path, or start a shell with AGENTSH_MODE=human")
}

// onCmd is reached only in a shell that was not turned off.
type onCmd struct{}

func (onCmd) Help() string {
	return `Reverses "agentsh off" in the same shell.

Examples:

    agentsh on`
}

func (onCmd) Run() error {
	if os.Getenv(envvar.Detected) == "true" {
		return nil
	}
	return errors.New("only a shell that `agentsh off` has turned off can be turned on; to try an agent's shell, start one with AGENTSH_MODE=agent")
}
