// Package startup is what happens when a shell starts:
//
//	gather the facts -> plan (pure) -> act -> render the script (pure)
package startup

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/install/update"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

// Session is for code that needs the folders, the settings and the detector together.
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
	c := config.Load(dirs.Config)
	return &Session{dirs, c, detect.Here(&c.Catalog)}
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

// History returns the user's.
func (s *Session) History() *history.History {
	return history.Open(s.Dirs, s.Config.For("").Undo, s.Config.AgentsSettings(s.Dirs)...)
}

// RequirePerson is not swayed by AGENTSH_MODE=human or `agentsh off`, which an agent can type too.
func (s *Session) RequirePerson(command string) error {
	if s.AnySignOfAgent() {
		return exit.Error{Code: exit.Refused, Err: fmt.Errorf("`%s` is for a person; ask the user to run it in a terminal of their own", command)}
	}
	return nil
}
