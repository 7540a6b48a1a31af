package session

import (
	"slices"
	"strconv"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/question"
)

// The two kinds of line, as arguments of `agentsh watch`.
const (
	typedLine  = "typed"
	oneCommand = "command"
)

// watchTerminal starts a watcher for a line that could ask on a terminal where nobody answers.
func (s *start) watchTerminal(id profile.Identity, line cmdline.Line, kind string) {
	if !s.process.HasTerminal || !id.EndsQuestions() || s.HasHarnessTerminal(s.process) {
		return
	}
	commands, whole := line.Commands()
	commands, _ = cmdline.Unwrap(commands, line.Env)
	if whole && !slices.ContainsFunc(commands, mayAsk) {
		return
	}
	question.StartWatcher(executable(), "watch", kind, id.Name, strconv.Itoa(s.process.PID))
}

func mayAsk(c cmdline.Command) bool {
	return !c.OnlyReads() || c.HasInput || slices.Contains(c.Argv, "/dev/tty")
}

// WatchTerminal is that watcher.
func WatchTerminal(kind, agent string, shell int, terminal string) {
	s := LoadAtStart()
	id := profile.Identify(s.Config, s.Named(agent), s.Dirs)
	question.Watch(question.Line{Shell: shell, Terminal: terminal, IsTyped: kind == typedLine, Keeps: id.Keeps})
}
