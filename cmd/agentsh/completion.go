package main

import (
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/update"
)

type completionCmd struct {
	Shell string `arg:"" enum:"zsh,bash,fish" help:"One of zsh, bash or fish."`
}

func (*completionCmd) Help() string {
	return `Examples:

    eval "$(agentsh completion zsh)"
    eval "$(agentsh completion bash)"
    agentsh completion fish | source`
}

func (c *completionCmd) Run(context *kong.Context) error {
	_, err := fmt.Print(Completion(context.Model, c.Shell))
	return err
}

type manCmd struct{}

func (manCmd) Run(context *kong.Context) error {
	_, err := fmt.Print(manualPage(context.Model, update.Version()))
	return err
}
