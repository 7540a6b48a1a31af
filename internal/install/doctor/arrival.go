package doctor

import (
	"os"
	"path/filepath"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// Arrival is what a command sees in a shell under test. It holds no value that could be secret.
type Arrival struct {
	Detected string `json:"detected"`
	Agent    bool   `json:"agent"`
	Reason   string `json:"reason"`
	Editor   bool   `json:"editor"` // GIT_EDITOR is set
	Shims    bool   `json:"shims"`  // they lead PATH
	BashEnv  string `json:"bashEnv"`
}

// Observe describes this process's own surroundings.
func Observe(verdict detect.Verdict) Arrival {
	path := append(filepath.SplitList(os.Getenv("PATH")), "")
	return Arrival{os.Getenv(envvar.Detected), verdict.IsAgent, verdict.Reason, os.Getenv("GIT_EDITOR") != "", shimdir.Is(path[0]), os.Getenv("BASH_ENV")}
}
