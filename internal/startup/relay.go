package startup

import (
	"os"
	"strconv"
	"syscall"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/nowait/relay"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// StartRelay starts one for a shell whose stdout and stderr are this process's too. It returns
// the script that sends them there, or "" if they are to stay as they are.
func StartRelay(shell shells.Bourne, pid int) string {
	s := LoadAtStart()
	harnessReads := detect.DetectOutput(s.World, s.Chain).IsAgentOutput
	if !harnessReads && s.isBelowHarnessOf(s.AgentInCharge()) {
		return "" // some program of the agent's reads this, and may want all of it
	}
	var name relay.Name
	var pipes relay.Pipes
	_ = s.Dirs.WriteInStore(relay.Store, func(store string) (err error) {
		name = relay.NameFor(store, pid)
		pipes, err = relay.Start(name, executable(), "relay", "serve", string(name), strconv.Itoa(pid))
		return err
	})
	if pipes == (relay.Pipes{}) {
		return ""
	}
	r := profile.Relay{Binary: executable(), Name: string(name), Stdout: pipes.Stdout, Stderr: pipes.Stderr}
	if harnessReads && pipes.Stdout != "" {
		r.Env = profile.Setting(envvar.Relayed, s.keyOf(pipes.Stdout))
	}
	return shell.UseRelay(r)
}

// isBelowHarnessOf is false where the agent is known by its markers alone.
func (s *Session) isBelowHarnessOf(agent string) bool {
	harness := s.Chain.NearestHarness()
	return harness != nil && harness.Module.Name == agent
}

func (s *Session) keyOf(pipe string) string {
	end, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer end.Close()
	stream, _ := s.World.Processes.Stream(s.World.PID, int(end.Fd()))
	return stream.Key()
}

// ServeRelay is the relay of the shell with that pid.
func ServeRelay(name string, shell int) {
	relay.Serve(relay.Name(name), func() bool {
		_, err := proc.System().Process(shell)
		return err == nil
	})
}
