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
	InputWanted  Reason = "input"
	WantsRestart Reason = "restart"
)

// again answers a shell whose kind has been decided.
func (s *start) again() string {
	shell, verdict := s.Shell, s.Named(s.World.Env.Get(envvar.Agent))
	id, in := s.identify(verdict), installed{executable(), true}
	switch s.Again {
	case WantsRestart:
		return s.restart()
	case RCBegins:
		facts := s.facts(verdict)
		facts.Supervises, facts.OnErrand = false, false
		return s.agentScript(KindOf(facts), verdict, in)
	case FilesRan:
		guarding, _ := s.guardFor(id, in.binary, s.command())
		return shell.Exports(s.variables(s.environment(id, guarding, in), s.World.Env, s.firstPath(id)))
	case PathChanged:
		return s.leadFor(id, "")
	case Replayed:
		env := s.World.Env
		return shell.Exports(profile.LeadWithShims(env.Get(envvar.Shims), env, env.Get(envvar.FirstPath)))
	case LineTyped:
		line := s.askedLine()
		if strings.TrimSpace(line.Text) != "" {
			s.record(id, line.Line, s.PID)
		}
		return s.leadFor(id, line.Text) + s.inputFor(id, line)
	case InputWanted:
		line := s.askedLine()
		line.Args = s.command().Args
		return s.inputFor(id, line)
	}
	return ""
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
	taker, takes := s.Shell.(shells.Bourne)
	if !takes || !id.ClosesStdin() {
		return ""
	}
	return taker.Input(nowait.InputFor(line, id.Keeps))
}
