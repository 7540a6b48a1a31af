package detect

import (
	"fmt"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

// Output is the answer, and the reason for it in plain words.
type Output struct {
	IsAgentOutput bool      `json:"isAgentOutput"`
	Consumer      *Consumer `json:"consumer,omitempty"`
	Reason        string    `json:"reason"`
}

// Consumer is the first ancestor that is not a relay. Only a harness has a label.
type Consumer struct {
	PID   int    `json:"pid"`
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
}

// DetectOutput is true only if the consumer is a harness that holds the other end of
// stdout. Whatever is unclear is false.
func DetectOutput(w *proc.World, chain *Chain) Output {
	consumer, relays, err := chain.Consumer()
	if err != nil {
		return Output{Reason: err.Error()}
	}
	result := Output{Consumer: &Consumer{PID: consumer.PID, Name: consumer.Name}}
	if consumer.Harness == nil {
		result.Reason = fmt.Sprintf("the command runs under %s, which is not a known harness", consumer)
		return result
	}
	result.Consumer.Label = consumer.Label()
	if consumer.Harness.OpensRedirections {
		result.Reason = consumer.Label() + " opens redirections itself, so its own capture cannot be told from a file or a pipe"
		return result
	}
	if shell := chain.TerminalShell(); shell != nil {
		result.Reason = fmt.Sprintf("%s is an interactive shell on a terminal, which a person may be reading", shell)
		return result
	}
	result.IsAgentOutput, result.Reason = reaches(w, consumer, relays)
	return result
}

func reaches(w *proc.World, harness *Link, relays []*Link) (bool, string) {
	label := harness.Label()
	out, err := w.Processes.Stream(w.PID, 1)
	if err != nil {
		return false, fmt.Sprintf("cannot examine stdout: %v", err)
	}
	if out.Kind == proc.Other {
		return false, "stdout is a device such as /dev/null"
	}
	if own, err := w.Processes.Stream(harness.PID, 1); err == nil && own == out {
		if harness.Harness.Sandbox {
			return true, fmt.Sprintf("stdout is the %s that %s gave to its sandbox", out.Kind, label)
		}
		return false, fmt.Sprintf("stdout is the %s that %s itself writes to, not one that it reads", out.Kind, label)
	}
	if w.Env.Get(envvar.Relayed) == out.Key() {
		return true, fmt.Sprintf("stdout is a pipe that agentsh passes on to %s", label)
	}
	// Most redirects show at the top relay, which spares a search of the harness.
	if len(relays) > 0 {
		top := relays[len(relays)-1]
		if given, err := w.Processes.Stream(top.PID, 1); err == nil && given != out {
			return false, fmt.Sprintf("stdout is redirected to a %s on its way to %s", out.Kind, label)
		}
	}
	switch held, err := w.Processes.Reads(harness.PID, out); {
	case err != nil:
		return false, fmt.Sprintf("cannot examine the descriptors of %s: %v", label, err)
	case !held:
		return false, fmt.Sprintf("stdout is a %s that %s does not read", out.Kind, label)
	}
	return true, fmt.Sprintf("%s holds the other end of stdout, a %s", label, out.Kind)
}
