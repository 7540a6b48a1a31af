package main

import (
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/shells"
)

type completionCmd struct {
	Shell string `arg:"" enum:"${shells}" help:"One of ${enum}."`
}

func (*completionCmd) Help() string {
	return `Examples:

    eval "$(agentsh completion zsh)"
    eval "$(agentsh completion bash)"
    agentsh completion fish | source
    agentsh completion pwsh | Out-String | Invoke-Expression`
}

func (c *completionCmd) Run(context *kong.Context) error {
	script := shells.Named(c.Shell).Completion(describeCommands(context.Model))
	if script == "" {
		return exit.BadInput(fmt.Errorf("%s has no completions", c.Shell))
	}
	_, err := fmt.Print(script)
	return err
}

// describeCommands reads kong's model, so that the completions cannot fall behind it.
func describeCommands(app *kong.Application) (list []shells.Command) {
	word := func(v *kong.Value) shells.Word {
		return shells.Word{Name: v.Name, Help: v.Help, Choices: choices(v), Switch: v.IsBool(), Rest: v.IsCumulative() && !v.Tag.Has("paths"), IsMoment: v.Tag.Has("moment")}
	}
	for _, node := range commands(app) {
		command := shells.Command{Name: node.Name, Help: node.Help}
		for _, flag := range flags(node) {
			command.Flags = append(command.Flags, word(flag.Value))
		}
		for _, argument := range node.Positional {
			command.Arguments = append(command.Arguments, word(argument))
		}
		list = append(list, command)
	}
	return list
}
