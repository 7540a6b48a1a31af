// Package shim is what happens when a program starts through its link to agentsh:
//
//	who typed it? -> its effect -> refuse, or keep -> become the real program
package shim

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/nowait"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/startup"
)

// IsShim reports whether a process with this argv[0] was started through a shim.
func IsShim(argv0 string) bool {
	return shimdir.StartedAsShim(argv0, func(name string) bool { return guard.Knows(name) || slices.Contains(nowait.Programs(), name) })
}

// Run stands in for a program: it judges the command, and then becomes it.
func Run(call shimdir.Call, args []string) error {
	if _, hasVerdict := os.LookupEnv(envvar.Detected); !hasVerdict {
		takeOverFromRun()
	}
	real, err := prepare(call, args, startup.LoadAtStart)
	if err != nil {
		return err
	}
	return real.start()
}

// prepare refuses a command, or keeps what it destroys and says how it is to be run.
// Most commands need none of the settings, and so load is called late.
func prepare(call shimdir.Call, args []string, load func() *startup.Session) (realProgram, error) {
	asTyped := realProgram{call: call, args: args}
	if !detect.InAgentsShell(os.Getenv) {
		return asTyped, nil
	}
	c := cmdline.Command{Dir: places.WorkingDir(), Argv: append([]string{call.Name()}, args...)}
	needsNothing := guard.IsHarmless(c) && nowait.CureFor(c).IsZero()
	if needsNothing && !mayHaveRule(c) {
		return asTyped, nil
	}
	s := load()
	agent := s.AgentInCharge()
	// Only a rule can stop this command, and looking at the ancestors takes longer than at the rules.
	rules := &guard.Guard{Policy: policy.For(agent, s.Config, s.Dirs)}
	if needsNothing && rules.Examine(c).Refusal() == nil {
		return asTyped, nil
	}
	caller := callerOf(s.Detector, c)
	if caller == detect.Nobody {
		return asTyped, nil
	}
	spoolFindsList(&c)
	kept, err := Admit(s, agent, caller, c)
	if err != nil {
		return realProgram{}, err
	}
	return realProgram{call, c.Args(), cureFor(s, agent, c), kept}, nil
}

// takeOverFromRun serves a harness that passes on PATH and little else. The variables
// that `agentsh run` has given it are still to be read in its own process.
func takeOverFromRun() {
	for _, entry := range ancestry().EnvironOfRun() {
		if name, value, _ := strings.Cut(entry, "="); name == envvar.Detected || strings.HasPrefix(name, envvar.Prefix) {
			_ = os.Setenv(name, value)
		}
	}
}

// ancestry is a detector for questions about processes alone, and reads none of the user's files.
func ancestry() *detect.Detector { return detect.Here(&config.Load("").Catalog) }

// mayHaveRule tells, without reading the settings, whether a list or a pack may have a rule for a command.
func mayHaveRule(c cmdline.Command) bool {
	if slices.Contains(strings.Fields(os.Getenv(envvar.Rules)), c.Program()) {
		return true
	}
	if guard.MayMeetBuiltinRule(c) {
		return true
	}
	return (&policy.Policy{Dirs: places.LocateAtStart(os.LookupEnv)}).MayHaveProject(c)
}

// cureFor returns how to keep a program from waiting, unless someone can answer it.
func cureFor(s *startup.Session, agent string, c cmdline.Command) nowait.Cure {
	cure := nowait.CureFor(c)
	switch {
	case cure.IsZero() || slices.Contains(s.Config.For(agent).Keep, c.Program()):
		return nowait.Cure{}
	case os.Getenv(envvar.Detected) != "true" || s.OnBorrowedTerminal() || s.OnPersonsTerminal():
		return nowait.Cure{}
	case os.Getenv(envvar.Stdin) == envvar.StdinPersons && s.World.HasTerminal():
		return nowait.Cure{}
	}
	stdin, _ := s.World.Processes.Stream(s.World.PID, 0)
	agentTypes := os.Getenv(envvar.Stdin) == envvar.StdinOpen && stdin.Kind == proc.Terminal
	if cure.Instead != "" && agentTypes || cure.TakesKeys && (stdin.Kind == proc.Pipe || stdin.Kind == proc.File) {
		return nowait.Cure{}
	}
	cure.Terminal = cure.Terminal && stdin.Kind == proc.Other && os.Getenv(envvar.Stdin) == envvar.StdinClosed
	return cure
}

// realProgram is the program that a shim stands for, and how it is to be run.
type realProgram struct {
	call shimdir.Call
	args []string
	cure nowait.Cure
	kept *keep.Keeping
}

func (r realProgram) start() error {
	name := r.call.Name()
	program, env := r.call.Next(func(pid int) bool { return ancestry().WrappedBy(pid) })
	if program == "" {
		return launch.NotFound(name)
	}
	if r.cure.Instead != "" {
		return fmt.Errorf("%s needs a person at the keyboard, so it was not started; %s", name, r.cure.Instead)
	}
	// Programs such as Python look for their own files by this word, and would find the
	// shim. The system's own put it in their messages, where it should be as typed.
	if dir := filepath.Dir(program); dir != "/bin" && dir != "/usr/bin" && !guard.Knows(name) {
		name = program
	}
	argv := slices.Concat([]string{name}, r.cure.Before, r.args)
	if r.kept != nil && r.kept.NeedsReview() {
		return launch.Supervise(program, argv, env, r.kept.Review)
	}
	if r.cure.Piped && proc.IsTerminal(os.Stdout) {
		// os/exec makes a pipe for any writer that is no file.
		return launch.RunChild(program, argv, env, os.Stdin, struct{ io.Writer }{os.Stdout})
	}
	if r.cure.Terminal {
		if tty, err := os.Open("/dev/tty"); err == nil {
			return launch.RunChild(program, argv, env, tty, os.Stdout)
		}
	}
	return launch.Become(program, argv, env)
}
