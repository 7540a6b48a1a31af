package startup

import (
	"io"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/nowait"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// Reason is why a shell asks again.
type Reason string

// The reasons; cmd/agentsh/wire.go explains them.
const (
	RCBegins     Reason = "rc"
	FilesRan     Reason = "files"
	PathChanged  Reason = "path"
	Replayed     Reason = "replayed"
	LineTyped    Reason = "line"
	LineEnded    Reason = "ended"
	InputWanted  Reason = "input"
	WantsRestart Reason = "restart"
)

// again answers a shell whose kind has been decided.
func (s *start) again() string {
	verdict := s.Named(s.World.Env.Get(envvar.Agent))
	id := s.identify(verdict)
	switch s.Again {
	case WantsRestart:
		return s.restart()
	case RCBegins:
		return s.scriptFor(verdict)
	case FilesRan:
		return s.Shell.Exports(s.variablesAgain(id))
	case PathChanged:
		return s.leadFor(id, "")
	case Replayed:
		env := s.World.Env
		return s.Shell.Exports(profile.LeadWithShims(env.Get(envvar.Shims), env, env.Get(envvar.FirstPath)))
	case LineTyped:
		line := s.askedLine()
		return s.recordLine(id, line) + s.leadFor(id, line.Text) + s.inputFor(id, line)
	case LineEnded:
		s.endLine()
	case InputWanted:
		line := s.askedLine()
		line.Args = s.command().Args
		return s.inputFor(id, line)
	}
	return ""
}

// recordLine returns a script that has the shell tell of the line's end, if that is needed.
func (s *start) recordLine(id profile.Identity, line nowait.Line) string {
	if strings.TrimSpace(line.Text) == "" {
		return ""
	}
	needsEnd := s.record(id, line.Line, s.PID)
	if ender, ends := s.Shell.(shells.LineEnder); ends && needsEnd {
		return ender.AwaitEnd()
	}
	return ""
}

func (s *start) variablesAgain(id profile.Identity) profile.Changes {
	line, env, in := s.command(), s.World.Env, installedAlready()
	plan := AgentPlan{AsksAgain: true, HidesBashEnv: testsBashEnv(line, env)}
	guarding, _ := s.guardFor(id, in.binary, line)
	return variables(s.environment(id, guarding, plan.reaches(in, guarding)), env, s.firstPath(id), plan.HidesBashEnv)
}

func (s *start) restart() string {
	restarter, restarts := s.Shell.(shells.Restarter)
	environ, _ := s.World.Processes.Environ(s.process.PID)
	if !restarts {
		return ""
	}
	return restarter.Restart(s.process, proc.EnvOf(environ...))
}

// askedLine reads the line, and after a NUL the shell's aliases and functions.
func (s *start) askedLine() nowait.Line {
	input, _ := io.ReadAll(s.Input)
	text, definitions, _ := strings.Cut(string(input), "\x00")
	return nowait.Line{Line: s.line(text), Definitions: definitions, IsTyped: s.Again == LineTyped}
}

// leadFor puts the shims first again, with those that the line's projects need.
func (s *start) leadFor(id profile.Identity, line string) string {
	guarding, _ := s.guardFor(id, executable(), s.line(line))
	return s.Shell.Exports(profile.LeadWithShims(guarding.shims, s.World.Env, ""))
}

func (s *start) inputFor(id profile.Identity, line nowait.Line) string {
	bourne, isBourne := s.Shell.(shells.Bourne)
	if !isBourne || !id.ClosesStdin() {
		return ""
	}
	return bourne.Input(nowait.InputFor(line, id.Keeps))
}
