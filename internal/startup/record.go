package startup

import (
	"cmp"
	"fmt"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
)

// record takes the checkpoints for a line that the shell with this pid is about to run.
// A line with no text stands for the agent's start. It reports whether the step needs an end.
func (s *Session) record(id profile.Identity, line cmdline.Line, shell int) (needsEnd bool) {
	if !id.Checkpoints {
		return false
	}
	done := s.History().Record(history.Command{Actor: s.actor(id, shell), Line: line, Shell: shell})
	if done.NeedsUpkeep {
		s.handOver()
	}
	return done.NeedsEnd
}

// actor tells the session by the agent's own id for it, or else by the process that starts its commands.
func (s *Session) actor(id profile.Identity, shell int) history.Actor {
	conversation := toolenv.ConversationOf(id, s.World)
	if conversation == "" {
		conversation = fmt.Sprint(toolenv.RunOf(id, s.Detector, cmp.Or(shell, s.World.Parent)))
	}
	return history.Actor{Agent: id.Name, Session: history.SessionOf(id.Name, conversation)}
}

// RecordInner takes the checkpoints for a program that a shim is about to start.
func (s *Session) RecordInner(p history.Program) {
	if s.Config.For(p.Agent).Checkpoints && s.History().RecordInner(p) {
		s.handOver()
	}
}

// recordStart takes the checkpoint that a shell of this kind begins with.
func (s *start) recordStart(kind Kind, id profile.Identity) {
	switch {
	case s.wasAgents():
		// It has had its checkpoint, and has read another block or become another shell since.
	case kind != Terminal && s.invoked.Login && files.Same(".", s.Dirs.Home) && s.harnessFolder() != "":
		// Some harnesses take the exports of a login shell in HOME, and start no other that reads the hook.
		s.record(id, cmdline.Line{Dir: s.harnessFolder()}, 0)
	case kind == Snapshot || kind == Command && !s.invoked.Command:
		s.record(id, s.line(""), 0)
	case kind == Command:
		if s.record(id, s.command(), s.PID) {
			s.watch(s.PID)
		}
	}
}

// harnessFolder returns the project's folder in which the harness that has started this shell was started itself, or "".
func (s *start) harnessFolder() string {
	dir := s.parentsFolder()
	if project, _ := s.Dirs.RecordedProject(dir); project == "" || !s.StartedByHarness(s.PID) {
		return ""
	}
	return dir
}

// parentsFolder returns the one in which the shell's parent was started, or "".
func (s *start) parentsFolder() string {
	environ, _ := s.World.Processes.Environ(s.process.Parent)
	return places.Real("", proc.EnvOf(environ...).Get("PWD"))
}
