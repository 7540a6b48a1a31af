package pwsh

import (
	"path/filepath"

	"github.com/agentsh/agentsh/internal/places"
)

// profileFolders are those of PowerShell 7 and of Windows PowerShell.
func profileFolders(dirs places.Dirs) []string {
	return []string{filepath.Join(dirs.Documents(), "PowerShell"), filepath.Join(dirs.Documents(), "WindowsPowerShell")}
}
