// Package early keeps adrg/xdg from hanging a shell. That library opens
// user-dirs.dirs while the program is initialised, and would wait for ever on a
// FIFO. Go initialises packages in the order of their paths as soon as their
// imports allow, so this one, which needs only package os, runs before it.
package early

import "os"

const variable = "XDG_CONFIG_HOME"

var (
	diverted, wasSet bool
	was              string
)

func init() {
	was, wasSet = os.LookupEnv(variable)
	dir := was
	if !wasSet || was == "" || was[0] != '/' {
		dir = os.Getenv("HOME") + "/.config"
	}
	if info, err := os.Stat(dir + "/user-dirs.dirs"); err == nil && !info.Mode().IsRegular() {
		diverted = os.Setenv(variable, os.DevNull) == nil
	}
}

// Restore undoes the diversion, and reports whether there was one.
func Restore() bool {
	switch {
	case diverted && wasSet:
		_ = os.Setenv(variable, was)
	case diverted:
		_ = os.Unsetenv(variable)
	}
	return diverted
}
