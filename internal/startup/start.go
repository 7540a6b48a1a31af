package startup

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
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

// start is one shell that asks for its script.
type start struct {
	*Session
	Request
	process *proc.Process
	// invoked is what its arguments say.
	invoked proc.Invocation
	// command returns what it was given to run. The text is empty if there is none.
	command func() cmdline.Line
}

func newStart(session *Session, r Request) *start {
	s := &start{Session: session, Request: r, process: session.Shell(r.PID)}
	s.invoked = s.process.ShellInvocation()
	s.command = sync.OnceValue(s.readCommand)
	// Such a shell has no flags to tell.
	if s.invoked.AlwaysReadsRC && s.invoked.Interactive {
		s.Interactive = true
	}
	return s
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
	return s.scriptFor(s.Verdict())
}

func (s *start) scriptFor(verdict detect.Verdict) string {
	plan := PlanFor(s.gather(verdict), s.command())
	return plan.render(s.act(plan))
}
