package places

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/adrg/xdg"
)

// credentialFolders hold keys, in HOME.
var credentialFolders = []string{".ssh", ".gnupg", ".aws", "Library/Keychains"}

// moreCredentials are never recorded either, and can be made again by logging in.
var moreCredentials = []string{".kube", ".docker", ".azure", ".password-store", ".config/gcloud", ".config/gh"}

// usualFolders count in HOME whatever the desktop has been told.
var usualFolders = []string{
	".config", ".local/share", ".local/state", ".local/bin",
	"Desktop", "Documents", "Downloads", "Movies", "Music", "Pictures", "Public", "Templates", "Videos",
	"Library/Application Support", "Library/Mobile Documents/com~apple~CloudDocs", "Library/CloudStorage",
}

// Personal returns the standard folders that hold a user's own files and
// settings. The cache is not one of them.
func (d Dirs) Personal() []string {
	if d.Home == "" {
		return nil
	}
	folders := []string{filepath.Dir(d.Config), filepath.Dir(d.State)}
	for _, name := range []string{"XDG_DATA_HOME", "XDG_BIN_HOME", "XDG_RUNTIME_DIR"} {
		folders = append(folders, d.env.Get(name))
	}
	for _, name := range slices.Concat(credentialFolders, usualFolders) {
		folders = append(folders, filepath.Join(d.Home, name))
	}
	folders = slices.Concat(folders, d.userDirs(), knownFolders())
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(path string) bool { return !filepath.IsAbs(path) })
}

// xdgLock guards the variables of package xdg.
var xdgLock sync.Mutex

// userDirs returns the folders that a desktop names in the user's language, such as ~/Musik.
func (d Dirs) userDirs() []string {
	xdgLock.Lock()
	defer xdgLock.Unlock()
	// Package xdg goes by this process's environment, in which a command may have set another HOME.
	if configHome := filepath.Dir(d.Config); xdg.Home != d.Home || xdg.ConfigHome != configHome {
		defer setFor("HOME", d.Home)()
		defer setFor("XDG_CONFIG_HOME", configHome)()
		xdg.Reload()
	}
	u := xdg.UserDirs
	return []string{u.Desktop, u.Documents, u.Download, u.Music, u.Pictures, u.PublicShare, u.Templates, u.Videos}
}

// setFor sets a variable until the function that it returns is called.
func setFor(name, value string) (restore func()) {
	earlier, had := os.LookupEnv(name)
	_ = os.Setenv(name, value)
	if had {
		return func() { _ = os.Setenv(name, earlier) }
	}
	return func() { _ = os.Unsetenv(name) }
}
