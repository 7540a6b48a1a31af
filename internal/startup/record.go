package startup

import (
	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/events"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// record takes the checkpoints for a line that the shell with this pid is about to run.
// It reports whether the step needs an end.
func (s *Session) record(id profile.Identity, line cmdline.Line, shell int) (needsEnd bool) {
	if !id.Checkpoints {
		return false
	}
	s.notes().See(id.Name, events.Commands)
	actor := s.actor(id, shell)
	if actor.ReportsEdits && id.Module.IsWrapper(line.Text) {
		return false // the step that a hook has announced names the command itself
	}
	return s.recordAs(id, history.Command{Actor: actor, Line: line, Shell: shell})
}

// recordArrival takes the checkpoint for an agent's start in a folder. run is the id of its process.
func (s *Session) recordArrival(id profile.Identity, dir, run string) {
	// Hooks take that checkpoint themselves.
	if !id.Checkpoints || s.hasHeard(run) {
		return
	}
	if actor := s.actorIn(id, run); !actor.ReportsEdits {
		s.recordAs(id, history.Command{Actor: actor, Line: cmdline.Line{Dir: dir}})
	}
}

func (s *Session) recordAs(id profile.Identity, c history.Command) (needsEnd bool) {
	if !c.ReportsEdits && id.Module.Hooks.Exist() {
		s.DropIns().Greet(&id.Module)
	}
	done := s.History().Record(c)
	if done.NeedsUpkeep {
		s.handOver()
	}
	return done.NeedsEnd
}

// RecordInner takes the checkpoints for a program that a shim is about to start. It fills in whose that is.
func (s *Session) RecordInner(agent string, p history.Program) {
	id := profile.Identify(s.Config, s.Named(agent), s.Dirs)
	if !id.Checkpoints {
		return
	}
	p.Actor = s.actor(id, p.Shell)
	if s.History().RecordInner(p) {
		s.handOver()
	}
}

// endLine ends the step of the line that was typed into this shell.
func (s *start) endLine() {
	if s.History().End(history.Ending{Shell: s.PID}) {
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
		s.recordArrival(id, s.harnessFolder(), s.runOf(id, s.process.PID))
	case kind == Snapshot, kind == Command && !s.runsAgentsLine(id):
		s.recordArrival(id, places.WorkingDir(), s.runOf(id, s.process.PID))
	case kind == Command:
		if s.record(id, s.command(), s.PID) {
			s.watch(s.PID)
		}
	}
}

func (s *start) runsAgentsLine(id profile.Identity) bool {
	return s.invoked.Command && !id.Module.IsProbe(s.command().Text)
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
