//go:build unix

package checkpoint

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openToList fails for anything but a folder, such as a FIFO, which would wait.
func openToList(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
}

// openDir is a descriptor. Asking by a name within it spares the system the walk along a whole path.
type openDir int

func openFolder(path string) (openDir, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	return openDir(fd), err
}

func (d openDir) close() { _ = unix.Close(int(d)) }

func statusOf(path string) (status, error) { return openDir(unix.AT_FDCWD).statusOf(path) }

func (d openDir) statusOf(name string) (status, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(int(d), name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return status{}, err
	}
	now := status{kind: Skipped, mode: fs.FileMode(stat.Mode).Perm(), size: stat.Size, changed: stat.Ctim.Nano()}
	now.inode = stat.Ino
	now.mark = stampOf(stat.Mtim.Nano(), stat.Size, int64(stat.Mode))
	// No program can set the change time back.
	now.stamp = stampOf(now.changed, stat.Mtim.Nano(), stat.Size, int64(stat.Ino), int64(stat.Mode))
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if stat.Mode&(unix.S_ISVTX<<i) != 0 {
			now.mode |= bit
		}
	}
	switch format := stat.Mode & unix.S_IFMT; {
	case d.isPlaceholder(&stat):
		now.kind = Placeholder
	case format == unix.S_IFREG:
		now.kind = File
	case format == unix.S_IFLNK:
		now.kind = Link
	case format == unix.S_IFDIR:
		now.kind = Folder
	}
	return now, nil
}
