package proc

import (
	"time"

	"golang.org/x/sys/unix"
)

// awaitExit is false if the process is still there after so long, or if that cannot be told.
func awaitExit(pid int, patience time.Duration) bool {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(patience.Milliseconds()))
	return err == nil && ready > 0
}
