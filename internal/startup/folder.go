package startup

import (
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
)

// folderEnv is for a shell with one command. Any other has the person's own hooks for that.
func (s *start) folderEnv(kind Kind, id profile.Identity, dir string, env proc.Env) (profile.Changes, error) {
	if kind != Command || !s.invoked.Command || s.Again != "" {
		return profile.Changes{}, nil
	}
	return toolenv.FillIn(toolenv.Command{
		Dir:   dir,
		Env:   env,
		Dirs:  s.Dirs,
		Keeps: id.Keeps,
		Run:   func() toolenv.Run { return toolenv.RunOf(id, s.Detector, s.process.PID) },
	})
}
