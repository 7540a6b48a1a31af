package main

import (
	"github.com/agentsh/agentsh"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type interactiveCmd struct {
	NonInteractive *bool `help:"Never ask. With =false, ask even if an agent is detected."`
	JSON           bool  `help:"The caller prints JSON, and so may not ask. Prints the answer as JSON."`
}

func (*interactiveCmd) Help() string {
	return `Exits 0 if stdin and stderr are terminals, CI is empty and no agent is detected, and 1 otherwise.

Examples:

    agentsh interactive && read -r answer`
}

func (c *interactiveCmd) Run() error {
	may := agentsh.IsInteractive(agentsh.AskOptions{JSON: c.JSON, NonInteractive: c.NonInteractive})
	if c.JSON {
		if err := printJSON(map[string]bool{"interactive": may}); err != nil {
			return err
		}
	}
	return exit.Answer(may)
}
