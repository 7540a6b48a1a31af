//go:build unix

package proc

import "golang.org/x/sys/unix"

func controllingTerminal() (has, inForeground bool) {
	tty, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false, false
	}
	defer unix.Close(tty)
	foreground, err := unix.IoctlGetInt(tty, unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return true, err == nil && foreground == own
}
