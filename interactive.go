package agentsh

import (
	"os"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// AskOptions are the caller's flags that bear on asking.
type AskOptions struct {
	// JSON is true if the caller asked for JSON, which a question would break.
	JSON bool
	// NonInteractive is the value of a --non-interactive flag, or nil if it was
	// not given. False lets a person whose environment looks like an agent's be
	// asked, and overrides nothing else.
	NonInteractive *bool
}

// IsInteractive says whether the program may ask a question or show a spinner:
// stdin and stderr are terminals, the output is not JSON, CI is empty, and no
// agent is calling.
func IsInteractive(options AskOptions) bool {
	if options.JSON || os.Getenv("CI") != "" || !proc.IsTerminal(os.Stdin) || !proc.IsTerminal(os.Stderr) {
		return false
	}
	if options.NonInteractive != nil {
		return !*options.NonInteractive
	}
	return !Detect().IsAgent
}
