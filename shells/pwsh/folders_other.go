//go:build !windows

package pwsh

import (
	"path/filepath"

	"github.com/agentsh/agentsh/internal/places"
)

func profileFolders(dirs places.Dirs) []string {
	return []string{filepath.Join(filepath.Dir(dirs.Config), "powershell")}
}
