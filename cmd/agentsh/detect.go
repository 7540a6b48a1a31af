package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type detectCmd struct {
	JSON  bool   `help:"Print the verdict as JSON."`
	Quiet bool   `short:"q" help:"Print nothing; the exit code is the answer."`
	Rules string `placeholder:"FILE" help:"Use the agents in this file instead of the modules."`
}

func (*detectCmd) Help() string {
	return `Prints the agent's name and exits 0, or prints nothing and exits 1.

Examples:

    agentsh detect --quiet && export NO_SPINNER=1
    agentsh detect --json`
}

func (c *detectCmd) Run() error {
	settings := loadConfig()
	if err := errors.Join(settings.Err(), detect.CheckMode(os.LookupEnv)); err != nil {
		return exit.BadInput(err)
	}
	catalog := &settings.Catalog
	if c.Rules != "" {
		file, err := rules.Load(c.Rules)
		if err != nil {
			return exit.BadInput(err)
		}
		catalog = &rules.Catalog{}
		if file.NameVariable == "" {
			file.NameVariable = rules.NameVariable
		}
		catalog.Add(file, c.Rules)
	}
	verdict := detect.Here(catalog).Verdict()
	switch {
	case c.Quiet:
	case c.JSON:
		if err := printJSON(verdict); err != nil {
			return err
		}
	case verdict.IsAgent:
		fmt.Println(verdict.Name)
	}
	return exit.Answer(verdict.IsAgent)
}
