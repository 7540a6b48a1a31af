package files

import "golang.org/x/sys/unix"

// ShareBlocks is Clone where that copies nothing. It reports whether it could.
func ShareBlocks(from, to string) bool { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil }

// quietly is no flag here: macOS has none.
const quietly = 0
