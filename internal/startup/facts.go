package startup

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// Facts are all that a plan is made from, besides the line.
type Facts struct {
	Traits
	Shell   shells.Shell
	Process *proc.Process
	Env     proc.Env
	Verdict detect.Verdict
	Config  *config.Config
	// Problem is what is wrong with the settings, if someone is at a terminal to read that.
	Problem error

	// ByHook: a hook asks, and no line of the user's own. At is what has read that hook.
	ByHook bool
	At     Place
	// AsksAgain: the shell is an agent's already, and an rc file begins.
	AsksAgain bool
	// SaysInteractive goes by the shell's flags, and so holds without -i too.
	SaysInteractive bool
	AfterPlugins    bool

	// The rest is gathered only for a shell that gets an agent's script.

	Agent profile.Identity
	// FirstPath is the PATH of a login shell before its files ran.
	FirstPath string
	RC        StartupFiles
	// StdinIsTerminal and HasOneOutput are about its streams. The second: stdout and stderr are the same.
	StdinIsTerminal, HasOneOutput bool
	// BelowItsHarness is false where the agent is known by its markers alone. It is
	// gathered only for a line that may start a job, under an agent that waits for jobs.
	BelowItsHarness bool
}

// StartupFiles is what the user's files hold, if the shell has just begun the first of them.
type StartupFiles struct {
	// First is empty if it has not.
	First string
	// FirstActs: that file may print, or leave the folder.
	FirstActs bool
	// FirstCanBeQuiet: it acts, and does the same with another stdout. LoginCanBeQuiet says so of the files after it.
	FirstCanBeQuiet, LoginCanBeQuiet bool
	// InNoProject: a terminal has been opened in HOME or in /.
	InNoProject bool
}

// isNew is false for a shell that asks again or by name, and for one that an agent's shell has become by exec.
func (f *Facts) isNew() bool { return f.ByHook && !f.AsksAgain && !f.WasAgents }

// getsAgentsScript is true of any shell that asks again, whatever it looks like by then.
func (f *Facts) getsAgentsScript(kind Kind) bool {
	return f.AsksAgain || kind == Snapshot || kind == Command || kind == Terminal
}

// gather reads the processes and the user's files, and changes nothing.
func (s *start) gather(verdict detect.Verdict) Facts {
	f := Facts{
		Traits:  s.traits(verdict),
		Shell:   s.Shell,
		Process: s.process,
		Env:     s.World.Env,
		Verdict: verdict,
		Config:  s.Config,

		ByHook:          s.Hook != "",
		At:              s.At,
		AsksAgain:       s.Again != "",
		SaysInteractive: s.Interactive,
		AfterPlugins:    s.AfterPlugins,
	}
	if err := s.Problems(); err != nil && s.World.AtTerminal() {
		f.Problem = err
	}
	kind := KindOf(f.Traits)
	if !f.getsAgentsScript(kind) {
		return f
	}
	f.Agent = s.identify(verdict)
	f.FirstPath = s.firstPath(f.Agent)
	f.StdinIsTerminal = proc.IsTerminal(os.Stdin)
	if f.isNew() && f.At == TopBlock && !leavesFilesAlone(f.Agent) {
		f.RC = s.startupFiles(kind)
		f.HasOneOutput = s.hasOneOutput()
	}
	if mayNeedRelay(f.Agent, s.command()) {
		f.BelowItsHarness = s.isBelowHarnessOf(f.Agent.Module.Name)
	}
	return f
}

func (s *start) traits(verdict detect.Verdict) Traits {
	module := verdict.Module
	caught := s.Hook != "" && !s.Interactive && s.At != Plugin
	readsStdin := s.process.Args != nil && !s.invoked.Command && !s.invoked.Script
	t := Traits{
		IsAgent:       verdict.IsAgent,
		Caught:        caught,
		Interactive:   s.invoked.Interactive,
		HasCommand:    s.invoked.Command,
		HasFile:       s.invoked.Script,
		Login:         s.invoked.Login,
		AlwaysReadsRC: s.invoked.AlwaysReadsRC,
		ReadsStdin:    readsStdin,
		ByHarness:     readsStdin && caught && s.StartedByHarness(s.PID),
		InAgentsShell: caught && s.Nested(s.PID, cmdline.Launches),
		WasAgents:     s.wasAgents(),
		TakesSnapshot: s.TakesSnapshot(module),
	}
	// A shell that asks again has been found to be neither.
	if s.Again == "" {
		t.Supervises = module != nil && module.Supervisor != "" && slices.Contains(s.process.Args, module.Supervisor)
		t.OnErrand = verdict.IsAgent && s.onErrand(verdict)
	}
	return t
}

func (s *start) onErrand(verdict detect.Verdict) bool {
	return s.OnErrand(verdict) || s.DropIns().IsLine(s.command().Text)
}

func (s *start) wasAgents() bool {
	env := s.World.Env
	return env.Get(envvar.Detected) == "true" && env.Get(envvar.ShellPID) == strconv.Itoa(s.process.PID)
}

func (s *Session) identity(verdict detect.Verdict) profile.Identity {
	id := profile.Identify(s.Config, verdict, s.Dirs)
	id.PersonAnswers = id.Module.PersonTypes && s.World.HasTerminal()
	return id
}

// identify also keeps the options that the harness asks for with -o or -O.
func (s *start) identify(verdict detect.Verdict) profile.Identity {
	id := s.identity(verdict)
	args := s.process.Args
	for i := 1; i+1 < len(args); i++ {
		if namesAnOption(args[i]) {
			id.Keep = append(slices.Clip(id.Keep), args[i+1])
		}
	}
	return id
}

func namesAnOption(flag string) bool {
	return len(flag) > 1 && strings.ContainsAny(flag[:1], "-+") && strings.ContainsAny(flag[len(flag)-1:], "oO")
}

func (s *start) readCommand() cmdline.Line {
	if !s.invoked.Command {
		return s.line("")
	}
	given, found := cmdline.LineOf(cmdline.Command{Argv: append([]string{"sh"}, s.process.Args[1:]...)})
	if !found {
		return s.line(s.process.Args[len(s.process.Args)-1])
	}
	if lender, lends := s.Shell.(shells.NameLender); lends {
		given.Text = lender.Unwrapped(given.Text)
	}
	line := s.line(given.Text)
	line.Args = given.Args
	return line
}

func (s *Session) line(text string) cmdline.Line {
	return cmdline.Line{Text: text, Dir: places.WorkingDir(), Env: s.World.Env}.ParsedOnce()
}

func (s *start) startupFiles(kind Kind) StartupFiles {
	bourne, isBourne := s.Shell.(shells.Bourne)
	if !isBourne {
		return StartupFiles{}
	}
	first, login := bourne.FilesAtStart(s.Dirs, s.invoked.Login, s.Interactive)
	switch {
	case first == "":
		return StartupFiles{}
	case kind == Terminal:
		return StartupFiles{First: first, InNoProject: files.Same(".", s.Dirs.Home) || files.Same(".", "/")}
	}
	own, home := install.ReadOwnLines(first), s.Dirs.Home
	acts := !own.OnlySet(home)
	return StartupFiles{
		First:           first,
		FirstActs:       acts,
		FirstCanBeQuiet: acts && own.FollowTopBlock && !own.MustRunAsItIs(home),
		LoginCanBeQuiet: canBeQuiet(login, home),
	}
}

// canBeQuiet reports whether one of the files may print, and all of them can take another stdout.
func canBeQuiet(paths []string, home string) bool {
	var all []install.OwnLines
	for _, path := range paths {
		all = append(all, install.ReadOwnLines(path))
	}
	mayPrint := slices.ContainsFunc(all, func(own install.OwnLines) bool { return !own.OnlySet(home) })
	return mayPrint && !slices.ContainsFunc(all, func(own install.OwnLines) bool { return own.MustRunAsItIs(home) })
}

func (s *start) hasOneOutput() bool {
	stdout, err := s.World.Processes.Stream(s.process.PID, 1)
	stderr, _ := s.World.Processes.Stream(s.process.PID, 2)
	return err == nil && stdout == stderr
}
