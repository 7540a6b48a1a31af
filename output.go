package agentsh

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
)

// Output says who reads stdout.
type Output struct {
	IsAgentOutput bool `json:"isAgentOutput"`
	// Consumer is nil if the ancestors could not be read that far.
	Consumer *Consumer `json:"consumer,omitempty"`
	// Reason is in plain words, for people. Its wording may change.
	Reason string `json:"reason"`
}

// Consumer is the first ancestor process that is not a relay.
type Consumer struct {
	PID  int    `json:"pid"`
	Name string `json:"name"`
	// Label names the harness. It is empty if the consumer is not one.
	Label string `json:"label,omitempty"`
}

// OutputOptions add to the built-in harnesses and relays.
type OutputOptions struct {
	// Harnesses pass a command's output to a model.
	Harnesses []Process
	// Relays hand their own stdout to the command that they run.
	Relays []Process
}

// Process describes a program.
type Process struct {
	// Label names a harness in the result.
	Label string
	// Name must match the name of the process, of its executable or of the
	// script that it interprets. If it is nil, nothing matches.
	Name *regexp.Regexp
	// CommandLine, if not nil, must match the arguments, joined by spaces.
	CommandLine *regexp.Regexp
}

func (p Process) pattern() rules.Pattern {
	return rules.Pattern{Label: cmp.Or(p.Label, "custom harness"), Func: func(process *proc.Process) bool {
		return p.Name != nil && slices.ContainsFunc(rules.NewCandidate(process).Names, p.Name.MatchString) &&
			(p.CommandLine == nil || p.CommandLine.MatchString(strings.Join(process.Args, " ")))
	}}
}

// DetectOutput says whether stdout goes to an agent's harness with no pipe,
// file or other program between, so that only a model will read it. Whatever is
// unclear is false, as is every answer outside Linux and macOS.
func DetectOutput(options OutputOptions) Output {
	extra := &rules.Module{}
	for _, harness := range options.Harnesses {
		extra.Harnesses = append(extra.Harnesses, harness.pattern())
	}
	for _, relay := range options.Relays {
		extra.Relays = append(extra.Relays, relay.pattern())
	}
	w := proc.Here()
	result := detect.DetectOutput(&w, detect.ChainOf(&w, append([]*rules.Module{extra}, catalog().Modules...)))
	return Output{result.IsAgentOutput, (*Consumer)(result.Consumer), result.Reason}
}
