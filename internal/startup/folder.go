package startup

import (
	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
)

// folderEnv is for a shell with one command. Any other has the person's own hooks for that.
func (s *start) folderEnv(kind Kind, id profile.Identity, line cmdline.Line, env proc.Env) (profile.Changes, error) {
	if kind != Command || !s.invoked.Command || s.Again != "" || s.exportsOutlast(line) {
		return profile.Changes{}, nil
	}
	return toolenv.FillIn(toolenv.Command{
		Dir:   line.Dir,
		Env:   env,
		Dirs:  s.Dirs,
		Keeps: id.Keeps,
		Run:   func() toolenv.Run { return toolenv.RunOf(id, s.Detector, s.process.PID) },
	})
}

// exportsOutlast reports whether the harness saves this shell's exports for later commands. What
// was filled in would then go with them into other projects, and past `direnv deny`.
func (s *start) exportsOutlast(line cmdline.Line) bool {
	_, replays := line.ReplaysExports()
	readsStartupFiles := s.invoked.Login || s.invoked.Interactive
	takesFirstState := readsStartupFiles && line.ListsExports()
	return replays || takesFirstState
}
