package main

import "github.com/agentsh/agentsh/internal/startup"

type runCmd struct {
	Shell   string   `placeholder:"SHELL" help:"The shell for its commands, such as bash, if it goes by $SHELL."`
	Command []string `arg:"" passthrough:"" help:"The agent and its arguments."`
}

func (*runCmd) Help() string {
	return `For agents that start no shell which reads the hook, and for unknown ones. The verdict, the variables and the shims arrive through the environment.

Examples:

    agentsh run crush
    agentsh run --shell bash -- claude --continue`
}

func (c *runCmd) Run() error {
	argv, err := passedThrough(c.Command, "run", "agentsh run crush")
	if err != nil {
		return err
	}
	return startup.Run(argv, c.Shell, warn)
}
