//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Owned reports whether the file belongs to this process's user.
func Owned(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// MayWrite reports whether the system lets this process write to path.
func MayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// CopyOwner gives path, and not what it links to, the owner of another file. It is
// best effort: only root may give a file away.
func CopyOwner(path string, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = os.Lchown(path, int(stat.Uid), int(stat.Gid))
	}
}

// IDOf returns a file's ID.
//
//nolint:unconvert,nolintlint // the width of Dev varies with the system
func IDOf(info fs.FileInfo) (id ID) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		id = ID{uint64(stat.Dev), stat.Ino}
	}
	return id
}

// SetLinkTime sets the time of a symbolic link itself, if it can.
func SetLinkTime(path string, t time.Time) {
	times := []unix.Timespec{unix.NsecToTimespec(t.UnixNano()), unix.NsecToTimespec(t.UnixNano())}
	_ = unix.UtimesNanoAt(unix.AT_FDCWD, path, times, unix.AT_SYMLINK_NOFOLLOW)
}

// MakeFIFO makes a named pipe.
func MakeFIFO(path string) error { return unix.Mkfifo(path, 0o600) }

// Space returns the bytes that are free for the user, and all there are, on the file system of dir.
//
//nolint:unconvert,nolintlint // the widths vary with the system
func Space(dir string) (free, total int64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return int64(stat.Bavail) * int64(stat.Bsize), int64(stat.Blocks) * int64(stat.Bsize), err
}

// Links returns the number of a file's names.
func Links(info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Nlink)
	}
	return 1
}

func openToOthers(info fs.FileInfo, bits fs.FileMode) bool { return info.Mode()&bits != 0 }

// Blocks returns the bytes that a file takes on its disk.
func Blocks(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Blocks * 512
	}
	return info.Size()
}

// OpenQuietly opens a file for reading so that nobody could tell, and never waits for a FIFO in its place.
func OpenQuietly(path string) (*os.File, error) {
	// Only a file's owner may read it quietly.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|quietly, 0)
	if errors.Is(err, syscall.EPERM) {
		return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	return file, err
}

// nextData returns the first stretch of a file from an offset on that is no hole.
func nextData(file *os.File, from, size int64) (start, end int64) {
	start, err := file.Seek(from, unix.SEEK_DATA)
	if errors.Is(err, syscall.ENXIO) {
		return size, size
	}
	if err == nil {
		end, err = file.Seek(start, unix.SEEK_HOLE)
	}
	if err != nil {
		return from, size
	}
	return start, min(end, size)
}
