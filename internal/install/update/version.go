package update

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
)

// stamped is set by scripts/build.sh.
var stamped string

// Version returns the stamped version, or else the one that Go recorded.
func Version() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Executable returns the real path of the running binary.
func Executable() string {
	path, err := os.Executable()
	if err != nil {
		return "agentsh"
	}
	// Linux has resolved the links already.
	if runtime.GOOS != "linux" {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	return path
}
