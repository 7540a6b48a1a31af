package startup

import (
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
)

// Work that no command should wait for goes to a short-lived process: `agentsh upkeep`.
const (
	// detachFlag asks for the go-between that starts it.
	detachFlag = "--detach"
	// afterFlag asks for the one that waits for a shell.
	afterFlag = "--after"
	runFlag   = "--run"
)

// handOver waits only for a go-between. So the job is no child of the program that this
// process is about to become, which would not expect one.
func (s *Session) handOver() {
	_ = s.job(detachFlag).Run()
}

func (s *Session) job(args ...string) *exec.Cmd {
	cmd := exec.Command(executable(), append([]string{"upkeep"}, args...)...)
	// The job must find the folders that this process goes by.
	cmd.Env = os.Environ()
	for _, v := range s.Dirs.Record() {
		cmd.Env = append(cmd.Env, v.Name+"="+v.Value)
	}
	return cmd
}

// watch starts a process that waits for a shell to exit, and then ends its step. This process
// exits before the command starts, so the shell never has that one for a child.
func (s *Session) watch(shell int) {
	if start, err := proc.StartOf(shell); err == nil {
		_ = launch.StartApart(s.job(afterFlag, strconv.Itoa(shell), strconv.FormatInt(start, 10)))
	}
}

// endAfter is that process.
func endAfter(pid, start string) {
	shell, _ := strconv.Atoi(pid)
	born, _ := strconv.ParseInt(start, 10, 64)
	var ending history.Ending
	if proc.WaitForEnd(shell, born, time.Now().Add(checkpoint.LongestStep)) {
		ending.Shell = shell
	}
	s := LoadAtStart()
	if s.History().EndWhole(ending) {
		s.handOver()
	}
}

// UpkeepIf starts that process if it is needed.
func (s *Session) UpkeepIf(isNeeded bool) {
	if isNeeded {
		s.handOver()
	}
}

// Upkeep is that process, or its go-between.
func Upkeep(args []string) error {
	if args[0] == detachFlag {
		launch.LetGo()
		return launch.Detach(executable(), "upkeep", runFlag)
	}
	if args[0] == afterFlag && len(args) == 3 {
		endAfter(args[1], args[2])
		return nil
	}
	s := LoadAtStart()
	s.Dirs.FindStandIns()
	s.History().Upkeep()
	toolenv.Sweep(s.Dirs)
	s.notes().Sweep()
	return nil
}
