package session

import (
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
)

// folderEnv is for a shell with one command. Any other has the person's own hooks for that.
func (s *start) folderEnv(kind Kind, id profile.Identity, dir string, env proc.Env, tools []string) (profile.Changes, error) {
	if kind != Command || !s.invoked.Command || s.Again != "" {
		return profile.Changes{}, nil
	}
	return id.FolderEnv(profile.Folder{Dir: dir, Env: env, Tools: tools, AgentsDir: s.parentsFolder})
}
