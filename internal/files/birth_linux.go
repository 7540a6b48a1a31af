package files

import (
	"time"

	"golang.org/x/sys/unix"
)

// BirthOf returns what tells a folder from all others, whatever its name. It is zero where the system does not say.
func BirthOf(path string) Birth {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_INO|unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 || stat.Btime.Sec == 0 {
		return Birth{}
	}
	var system unix.Statfs_t
	if unix.Statfs(path, &system) != nil {
		return Birth{}
	}
	// An overlay makes a folder anew at its first change, and a server or a virtual machine may number files as it likes.
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, zfsMagic:
		return Birth{stat.Ino, time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))}
	}
	return Birth{}
}

const zfsMagic = 0x2fc12fc1
