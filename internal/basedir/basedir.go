// Package basedir is the commands' view of adrg/xdg.
package basedir

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/adrg/xdg"

	"github.com/agentsh/agentsh/internal/basedir/early"
	"github.com/agentsh/agentsh/internal/config"
)

func init() {
	if early.Restore() {
		xdg.ConfigHome = filepath.Dir(config.Locate(os.LookupEnv).Config)
	}
}

// Dirs returns agentsh's folders for this process.
func Dirs() config.Dirs {
	home := os.Getenv("HOME")
	// adrg/xdg prefers ~/Library on macOS, and takes / for a missing HOME.
	if runtime.GOOS == "darwin" || !filepath.IsAbs(home) {
		return config.Locate(os.LookupEnv)
	}
	return config.In(home, xdg.ConfigHome, xdg.StateHome)
}

// Personal returns the standard folders that hold a user's own files and
// settings. The cache is not one of them.
func Personal() []string {
	if Dirs().Home == "" {
		return nil
	}
	user := xdg.UserDirs
	folders := []string{
		xdg.ConfigHome, xdg.DataHome, xdg.StateHome, xdg.BinHome, xdg.RuntimeDir,
		user.Desktop, user.Download, user.Documents, user.Music, user.Pictures, user.Videos, user.Templates, user.PublicShare,
	}
	for _, name := range []string{".config", ".local/share", ".local/state", ".ssh", ".gnupg", ".aws"} {
		folders = append(folders, filepath.Join(xdg.Home, name))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}
