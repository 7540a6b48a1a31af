package main

import "golang.org/x/sys/unix"

// adoptOrphans makes this process the parent of those that detach themselves, so that it learns what they cost.
func adoptOrphans() bool { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }
