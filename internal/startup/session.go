// Package startup gathers what agentsh knows of the process that it runs in, decides
// which kind of shell is starting, and builds what that shell gets.
package startup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/install/update"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

// Session is what every command starts from.
type Session struct {
	Dirs   places.Dirs
	Config *config.Config
	*detect.Detector
}

// Load goes by this process's environment.
func Load() *Session { return LoadFrom(places.Locate(os.LookupEnv)) }

// LoadAtStart is Load with the folders that the agent's shell started with.
func LoadAtStart() *Session { return LoadFrom(places.LocateAtStart(os.LookupEnv)) }

// LoadFrom is Load with other folders.
func LoadFrom(dirs places.Dirs) *Session {
	w, c := proc.Here(), config.Load(dirs.Config)
	return &Session{dirs, c, detect.New(&w, &c.Catalog)}
}

// Problems are the bad files and settings, which most commands refuse to ignore.
func (s *Session) Problems() error {
	return errors.Join(s.Config.Err(), detect.CheckMode(s.World.Env))
}

// executable is asked for several times as a shell starts.
var executable = sync.OnceValue(update.Executable)

// Hooks returns those of the state folder.
func (s *Session) Hooks() install.Hooks {
	return install.Hooks{Dirs: s.Dirs, Binary: executable(), Config: s.Config}
}

// Policy returns the rules for an agent, or the general ones for "".
func (s *Session) Policy(agent string) *policy.Policy {
	return &policy.Policy{Guard: s.Config.For(agent).Guard, Dirs: s.Dirs}
}

// Store returns undo's store.
func (s *Session) Store() *keep.Store { return s.History().Entries }

// History returns that, together with the checkpoints.
func (s *Session) History() *history.History {
	h := history.Open(s.Dirs, s.Config.For("").Undo)
	h.Entries.HandOver = func() { s.handOver(pruneJob) }
	return h
}

// AgentInCharge returns the name that the agent's shell has left in the environment.
func (s *Session) AgentInCharge() string {
	return cmp.Or(s.World.Env.Get(envvar.Agent), s.World.Env.Get(envvar.StillGuarded))
}

// CallerOf tells who has started a command, which is this process.
func (s *Session) CallerOf(c cmdline.Command) detect.Caller {
	return s.Caller(func(ancestor *proc.Process) bool { return isLauncher(ancestor) || spellsOut(ancestor, c) })
}

// isLauncher counts find too, for its -exec.
func isLauncher(p *proc.Process) bool {
	return cmdline.IsLauncher(p.Program()) || p.Program() == "find" || p.Program() == "gfind"
}

// spellsOut tells a launcher that no list has, such as a script that tries its arguments
// three times: those end in the very command. git's own, as for `submodule foreach`, do not count.
func spellsOut(p *proc.Process, c cmdline.Command) bool {
	start := len(p.Args) - len(c.Argv)
	return start > 0 && len(c.Argv) > 1 && proc.Base(p.Args[start]) == c.Program() && slices.Equal(p.Args[start+1:], c.Args()) &&
		!strings.HasPrefix(p.Program(), "git")
}

// RequirePerson is not swayed by AGENTSH_MODE=human or `agentsh off`, which an agent can type too.
func (s *Session) RequirePerson(command string) error {
	if s.AnySignOfAgent() {
		return exit.Error{Code: exit.Refused, Err: fmt.Errorf("`%s` is for a person; ask the user to run it in a terminal of their own", command)}
	}
	return nil
}
