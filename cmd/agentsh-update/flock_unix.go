//go:build unix

package main

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// exclusive locks the directory itself: that creates no file, and the system
// lets go when the process dies.
func exclusive(dir string) (release func(), err error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		_ = file.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			return nil, ErrBusy
		}
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}
