package startup

import (
	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// record takes the checkpoints for a line that the shell with this pid is about to run.
// A line with no text stands for the agent's start.
func (s *Session) record(id profile.Identity, line cmdline.Line, shell int) {
	if id.Checkpoints && s.History().Record(history.Command{Agent: id.Name, Line: line, Shell: shell}) {
		s.handOver()
	}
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
		s.record(id, s.command(), s.PID)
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
