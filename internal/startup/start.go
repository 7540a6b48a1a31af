package startup

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/shells"
)

// Request is a call of `agentsh init`. Most of it is what only the shell knows; see cmd/agentsh/wire.go.
type Request struct {
	Shell shells.Shell
	// Hook is the hook that asks, if one does, and ConfigDir the folder that it was made from.
	Hook, ConfigDir string
	At              Place
	Again           Reason
	PID             int
	Interactive     bool
	AfterPlugins    bool
	// Input holds the line that a shell asks about.
	Input io.Reader
}

// Place is what has read the hook. It is empty for BASH_ENV.
type Place string

// The places that matter here.
const (
	TopBlock  Place = "agentsh-top"
	Plugin    Place = "agentsh-plugin"
	FishConfD Place = "agentsh-conf"
)

// start is one shell that asks for its script.
type start struct {
	*Session
	Request
	process *proc.Process
	// invoked is what its arguments say.
	invoked proc.Invocation
}

// ScriptFor returns the script that a shell is to evaluate.
func ScriptFor(r Request) string {
	if !slices.Contains(shells.All(), r.Shell) {
		return r.Shell.Exports(profile.Setting(envvar.Detected, strconv.FormatBool(Load().Verdict().IsAgent)))
	}
	if r.Again != "" {
		return newStart(LoadAtStart(), r).again()
	}
	s := newStart(LoadFrom(r.dirs()), r)
	s.StrongOnly = r.Hook != ""
	verdict := s.Verdict()
	return s.script(KindOf(s.facts(verdict)), verdict)
}

func newStart(session *Session, r Request) *start {
	s := &start{Session: session, Request: r, process: session.Shell(r.PID)}
	s.invoked = s.process.ShellInvocation()
	// Such a shell has no flags to tell.
	s.Interactive = s.Interactive || s.invoked.AlwaysReadsRC && s.invoked.Interactive
	return s
}

func (r Request) dirs() places.Dirs {
	dirs := places.Locate(os.LookupEnv)
	if r.Hook != "" {
		dirs.State = filepath.Dir(r.Hook)
		// The hook may run before the rc file has set XDG_CONFIG_HOME.
		if os.Getenv("XDG_CONFIG_HOME") == "" {
			dirs.Config = r.ConfigDir
		}
	}
	return dirs
}

// isCaught is Facts.Caught.
func (s *start) isCaught() bool { return s.Hook != "" && !s.Interactive && s.At != Plugin }

func (s *start) wasAgents() bool {
	return s.World.Env.Get(envvar.Detected) == "true" && s.World.Env.Get(envvar.ShellPID) == strconv.Itoa(s.process.PID)
}

func (s *start) facts(verdict detect.Verdict) Facts {
	module := verdict.Module
	readsStdin := s.process.Args != nil && !s.invoked.Command && !s.invoked.Script
	return Facts{
		IsAgent:       verdict.IsAgent,
		Caught:        s.isCaught(),
		Interactive:   s.invoked.Interactive,
		HasCommand:    s.invoked.Command,
		HasFile:       s.invoked.Script,
		Login:         s.invoked.Login,
		AlwaysReadsRC: s.invoked.AlwaysReadsRC,
		ReadsStdin:    readsStdin,
		ByHarness:     readsStdin && s.isCaught() && s.StartedByHarness(s.PID),
		InAgentsShell: s.isCaught() && s.Nested(s.PID, cmdline.Launches),
		WasAgents:     s.wasAgents(),
		Supervises:    module != nil && module.Supervisor != "" && slices.Contains(s.process.Args, module.Supervisor),
		OnErrand:      verdict.IsAgent && s.OnErrand(verdict),
		TakesSnapshot: s.TakesSnapshot(module),
	}
}

func (s *start) script(kind Kind, verdict detect.Verdict) string {
	shell, detected := s.Shell, profile.Setting(envvar.Detected, "true")
	switch kind {
	case Nested:
		return ""
	case NestedLogin:
		return s.leadAgain()
	case PersonsScript:
		return shell.Exports(profile.Changes{})
	case Script:
		return shell.Exports(detected)
	case Errand:
		return shell.Exports(detected.Then(profile.Setting(envvar.ErrandPID, strconv.Itoa(s.process.PID))))
	case Supervisor:
		// The hook of the shell inside sees no harness for its parent, and needs a marker.
		return shell.Exports(detected.Then(profile.Setting(rules.NameVariable, verdict.Name)))
	}
	warning := ""
	if err := s.Problems(); err != nil && s.World.AtTerminal() {
		warning = shell.Warning(exit.Message(err), false)
	}
	hooks := s.refreshHooks()
	if kind == Persons || kind == TurnedOff {
		return warning + shell.Person(s.person(kind, verdict, hooks))
	}
	id := s.identify(verdict)
	if restart := s.restartToLend(kind, id); restart != "" {
		return restart
	}
	s.recordStart(kind, id)
	return warning + s.agentScript(kind, verdict, hooks)
}

func (s *start) leadAgain() string {
	shims := s.World.Env.Get(envvar.Shims)
	if shims == "" {
		return ""
	}
	if leader, needsHelp := s.Shell.(shells.Leader); needsHelp {
		return leader.LeadAfterFiles()
	}
	return s.Shell.Exports(profile.LeadWithShims(shims, s.World.Env, ""))
}

// installed is what there is of agentsh in the state folder.
type installed struct {
	// binary is the one that the hooks name, and that the shims must lead to.
	binary string
	// hasHooks is false in a read-only HOME. The shell then only loses its reach.
	hasHooks bool
}

func (s *start) refreshHooks() installed {
	hooks := s.Hooks()
	// One shell's XDG_CONFIG_HOME must not turn the hook of all the others.
	if s.Hook != "" && s.ConfigDir != s.Dirs.Config {
		hooks.Config = config.Load(s.ConfigDir)
	}
	binary, err := RefreshHooks(hooks, s.Shell)
	if err == nil && s.Interactive {
		hooks.Touch(s.Shell)
	}
	return installed{binary, err == nil}
}

func (s *start) person(kind Kind, verdict detect.Verdict, in installed) *profile.Person {
	var reach []profile.Reach
	if in.hasHooks {
		reach = s.Hooks().Reach("", s.World.Env)
	}
	changes := profile.PersonsEnv(s.Config, verdict, s.World.Env, reach)
	if kind == TurnedOff {
		changes = changes.KeepingTheGuard(s.AgentInCharge())
	}
	return &profile.Person{
		Install:    profile.Install{Binary: executable(), Reach: reach},
		Env:        changes,
		ReadsNoRC:  s.isCaught(),
		AskPlugins: !verdict.Final && !s.AfterPlugins,
		Plugins:    s.Config.Plugins,
		AutoUpdate: s.Config.Update.Auto,
	}
}
