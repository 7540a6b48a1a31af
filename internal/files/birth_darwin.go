package files

import (
	"time"

	"golang.org/x/sys/unix"
)

// BirthOf returns what tells a folder from all others, whatever its name. It is zero where the system does not say.
func BirthOf(path string) Birth {
	var stat unix.Stat_t
	var system unix.Statfs_t
	if unix.Lstat(path, &stat) != nil || unix.Statfs(path, &system) != nil {
		return Birth{}
	}
	// A server may number files as it likes.
	if unix.ByteSliceToString(system.Fstypename[:]) != "apfs" {
		return Birth{}
	}
	return Birth{stat.Ino, time.Unix(stat.Btim.Unix())}
}
