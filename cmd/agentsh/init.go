package main

import (
	"os"

	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/shells"
)

type initCmd struct {
	Shell string `arg:"" enum:"${shells}" help:"One of ${enum}."`
}

func (*initCmd) Help() string {
	return `Most agents never read an rc file; "agentsh setup" reaches those too.

Examples:

    eval "$(agentsh init zsh)"
    eval "$(agentsh init bash)"
    agentsh init fish | source
    agentsh init pwsh | Out-String | Invoke-Expression`
}

func (c *initCmd) Run() error { return printScript(startup.Request{Shell: shells.Named(c.Shell)}) }

func printScript(r startup.Request) error {
	_, err := os.Stdout.WriteString(startup.ScriptFor(r))
	return err
}
