//go:build !windows

package places

import (
	"path/filepath"
	"slices"
	"strings"
)

// systemPlaces are the system's folders, and macOS's disks.
func systemPlaces([]string) []string {
	disks, _ := filepath.Glob("/Volumes/*")
	return slices.Concat(systemDirs, disks)
}

// systemDirs are Linux's and macOS's. On macOS, /etc, /tmp and /var are links into /private.
var systemDirs = []string{
	"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/libx32", "/media", "/mnt", "/nix",
	"/nix/store", "/opt", "/proc", "/root", "/run", "/sbin", "/snap", "/srv", "/sys", "/tmp", "/usr", "/usr/bin",
	"/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/local", "/usr/local/bin", "/usr/local/lib",
	"/usr/local/share", "/usr/sbin", "/usr/share", "/var", "/var/lib", "/var/log", "/var/tmp", "/etc/xdg",
	"/Applications", "/Library", "/System", "/Users", "/Volumes", "/opt/homebrew",
	"/private", "/private/etc", "/private/tmp", "/private/var", "/private/var/log", "/private/var/tmp", dataVolume,
}

// absolute must not clean the path: "link/.." is the parent of the link's target.
func absolute(dir, path string) string {
	switch {
	case strings.HasPrefix(path, "/"):
		return path
	case dir == "":
		return ""
	}
	return dir + "/" + path
}

func isOtherName(string) bool { return false }

// The system's own answer is a real path already.
func realCase(dir string) string { return dir }
