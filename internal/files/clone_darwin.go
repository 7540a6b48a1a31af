package files

import "golang.org/x/sys/unix"

func cloneAtOnce(from, to string) bool { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil }
