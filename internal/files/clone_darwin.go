package files

import "golang.org/x/sys/unix"

// ShareBlocks is Clone where that copies nothing. It reports whether it could.
func ShareBlocks(from, to string) bool {
	if unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) != nil {
		return false
	}
	// A clone gets the Locked flag too, and then nothing could rename or delete it.
	const locks = unix.UF_IMMUTABLE | unix.UF_APPEND
	var stat unix.Stat_t
	if unix.Lstat(to, &stat) == nil && stat.Flags&locks != 0 {
		_ = unix.Chflags(to, int(stat.Flags&^locks))
	}
	return true
}

// quietly is no flag here: macOS has none.
const quietly = 0
