package main

import (
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type outputCmd struct {
	JSON bool `help:"Print the answer, the consumer and the reason as JSON."`
}

func (*outputCmd) Help() string {
	return `Exits 0 if an agent's harness reads stdout directly, and 1 otherwise. It prints nothing without --json, because capturing or redirecting its output would change the answer.

Examples:

    if agentsh output; then brief_report; else full_report; fi
    agentsh output --json`
}

func (c *outputCmd) Run() error {
	settings := loadConfig()
	if err := settings.Err(); err != nil {
		return exit.BadInput(err)
	}
	d := detect.Here(&settings.Catalog)
	result := detect.DetectOutput(d.World, d.Chain)
	if c.JSON {
		if err := printJSON(result); err != nil {
			return err
		}
	}
	return exit.Answer(result.IsAgentOutput)
}
