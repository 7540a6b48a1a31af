package config

import (
	"path/filepath"

	"github.com/agentsh/agentsh/internal/proc"
)

// Dirs are the folders that agentsh uses. One that cannot be told is empty.
type Dirs struct {
	Home   string
	Config string // the user's files
	State  string // what agentsh generates
}

// In returns agentsh's folders inside the given base directories.
func In(home, configHome, stateHome string) Dirs {
	own := func(base string) string {
		if !filepath.IsAbs(base) {
			return ""
		}
		return filepath.Join(base, "agentsh")
	}
	if !filepath.IsAbs(home) {
		home = ""
	}
	return Dirs{Home: home, Config: own(configHome), State: own(stateHome)}
}

// Locate follows the XDG rules, on every system. It exists for the Go package,
// which cannot import adrg/xdg: that reads a file as the program starts.
func Locate(env proc.Env) Dirs {
	home := env.Get("HOME")
	base := func(variable, fallback string) string {
		if dir := env.Get(variable); filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(home, fallback)
	}
	return In(home, base("XDG_CONFIG_HOME", ".config"), base("XDG_STATE_HOME", ".local/state"))
}
