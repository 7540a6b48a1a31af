//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Owned reports whether the file belongs to this process's user.
func Owned(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// MayWrite reports whether the system lets this process write to path.
func MayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// copyOwner is best effort: only root may give a file away.
func copyOwner(file *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}

// Links returns the number of a file's names.
func Links(info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Nlink)
	}
	return 1
}

func openToOthers(info fs.FileInfo, bits fs.FileMode) bool { return info.Mode()&bits != 0 }
