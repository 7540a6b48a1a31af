package startup

import (
	"os"
	"os/exec"
	"time"

	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
)

// Work that no command should wait for goes to a short-lived process: `agentsh upkeep`.
const (
	// detachFlag asks for the go-between that starts it.
	detachFlag = "--detach"
	runFlag    = "--run"
)

// handOver waits only for a go-between. So the job is no child of the program that this
// process is about to become, which would not expect one.
func (s *Session) handOver() {
	cmd := exec.Command(executable(), "upkeep", detachFlag)
	// The job must find the folders that this process goes by.
	cmd.Env = os.Environ()
	for _, v := range s.Dirs.Record() {
		cmd.Env = append(cmd.Env, v.Name+"="+v.Value)
	}
	_ = cmd.Run()
}

// Tidy lets go of what is too old or too much. What that takes beyond a moment it hands over.
func (s *Session) Tidy(h *history.History, moment time.Duration) {
	if h.Tidy(moment) {
		s.handOver()
	}
}

// Upkeep is that process, or its go-between.
func Upkeep(args []string) error {
	if args[0] == detachFlag {
		launch.LetGo()
		return launch.Detach(executable(), "upkeep", runFlag)
	}
	s := LoadAtStart()
	s.Dirs.FindStandIns()
	s.History().Upkeep()
	toolenv.Sweep(s.Dirs)
	return nil
}
