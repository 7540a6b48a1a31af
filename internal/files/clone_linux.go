package files

import (
	"os"

	"golang.org/x/sys/unix"
)

// ShareBlocks is Clone where that copies nothing. It reports whether it could.
func ShareBlocks(from, to string) bool {
	// io.Copy shares blocks too where it can, so trying first pays only for a large file.
	const worthTrying = 1 << 20
	if info, err := os.Stat(from); err != nil || info.Size() < worthTrying {
		return false
	}
	source, err := OpenQuietly(from)
	if err != nil {
		return false
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return false
	}
	defer target.Close()
	if unix.IoctlFileClone(int(target.Fd()), int(source.Fd())) != nil {
		_ = os.Remove(to)
		return false
	}
	return true
}

// quietly leaves a file's time of access as it is.
const quietly = unix.O_NOATIME
