package profile

import (
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/proc"
)

// AddedToPath returns the folders that the changes put on PATH.
func (c *Changes) AddedToPath(env proc.Env) []string {
	return without(filepath.SplitList(c.Over(env).Get("PATH")), filepath.SplitList(env.Get("PATH"))...)
}

// LeadOfPath returns the changed PATH up to its last new folder. Put before a PATH that
// has been reset, it brings the new folders back behind those that they were to follow.
func (c *Changes) LeadOfPath(env proc.Env) []string {
	added := c.AddedToPath(env)
	folders := filepath.SplitList(c.Over(env).Get("PATH"))
	for i, folder := range slices.Backward(folders) {
		if folder != "" && slices.Contains(added, folder) {
			return folders[:i+1]
		}
	}
	return nil
}
