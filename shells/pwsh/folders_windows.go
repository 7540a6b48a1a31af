package pwsh

import (
	"path/filepath"

	"github.com/agentsh/agentsh/internal/config"
)

// profileFolders are those of PowerShell 7 and of Windows PowerShell.
func profileFolders(dirs config.Dirs) []string {
	return []string{filepath.Join(dirs.Documents(), "PowerShell"), filepath.Join(dirs.Documents(), "WindowsPowerShell")}
}
