//go:build !windows

package pwsh

import (
	"path/filepath"

	"github.com/agentsh/agentsh/internal/config"
)

func profileFolders(dirs config.Dirs) []string {
	return []string{filepath.Join(filepath.Dir(dirs.Config), "powershell")}
}
