package main

import (
	"os"

	"github.com/agentsh/agentsh/internal/session"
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

func (c *initCmd) Run() error { return printScript(session.Request{Shell: shells.Named(c.Shell)}) }

func printScript(r session.Request) error {
	_, err := os.Stdout.WriteString(session.ScriptFor(r))
	return err
}
