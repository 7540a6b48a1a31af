package main

import "errors"

// offCmd is reached only where the shell's own agentsh function is not.
type offCmd struct{}

func (offCmd) Help() string {
	return `Brings back the prompt, aliases, functions, options and variables, for child shells too.

Examples:

    agentsh off`
}

func (offCmd) Run() error {
	if load().World.Env.Get("AGENT_DETECTED") != "true" {
		return errors.New("this is not an agent's shell, so there is nothing to turn off")
	}
	return errors.New("only the agent's shell can turn itself off: type `agentsh off` there, with no path, or start a shell with AGENTSH_MODE=human")
}
