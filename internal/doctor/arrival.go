package doctor

import (
	"os"

	"github.com/agentsh/agentsh/internal/detect"
)

// Arrival is what a command sees in a shell under test. It holds no value that could be secret.
type Arrival struct {
	Detected string `json:"detected"`
	Agent    bool   `json:"agent"`
	Reason   string `json:"reason"`
	Editor   bool   `json:"editor"` // GIT_EDITOR is set
	BashEnv  string `json:"bashEnv"`
}

// Observe describes this process's own surroundings.
func Observe(verdict detect.Verdict) Arrival {
	return Arrival{os.Getenv("AGENT_DETECTED"), verdict.IsAgent, verdict.Reason, os.Getenv("GIT_EDITOR") != "", os.Getenv("BASH_ENV")}
}
