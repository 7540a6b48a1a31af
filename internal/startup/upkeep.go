package startup

import (
	"os"
	"os/exec"

	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
)

// Work that no command should wait for goes to a short-lived process: `agentsh upkeep JOB`.
const (
	pruneJob      = "prune"
	checkpointJob = "checkpoints"
	// detachFlag asks for the go-between that starts it.
	detachFlag = "--detach"
)

// handOver waits only for a go-between. So the job is no child of the program that this
// process is about to become, which would not expect one.
func (s *Session) handOver(job ...string) {
	cmd := exec.Command(executable(), append([]string{"upkeep", detachFlag}, job...)...)
	// The job must find the folders that this process goes by.
	cmd.Env = os.Environ()
	for _, v := range s.Dirs.Record() {
		cmd.Env = append(cmd.Env, v.Name+"="+v.Value)
	}
	_ = cmd.Run()
}

// Prune lets go of what is too old or too much, also when no agent has been at work for a while.
func (s *Session) Prune(h *history.History) {
	h.Entries.Prune()
	if h.Checkpoints.IsPruningDue() {
		s.handOver(checkpointJob)
	}
}

// Upkeep does such a job.
func Upkeep(args []string) error {
	switch args[0] {
	case detachFlag:
		launch.LetGo()
		return launch.Detach(executable(), append([]string{"upkeep"}, args[1:]...)...)
	case pruneJob:
		LoadAtStart().Store().PruneFully()
	case checkpointJob:
		s := LoadAtStart()
		s.Dirs.FindStandIns()
		s.History().Checkpoints.Upkeep()
		toolenv.Sweep(s.Dirs)
	}
	return nil
}
