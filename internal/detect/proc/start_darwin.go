package proc

import (
	"errors"

	"golang.org/x/sys/unix"
)

// StartOf returns a number that tells a running process from the others that have had its pid.
func StartOf(pid int) (int64, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid {
		return 0, errors.New("it has exited")
	}
	return info.Proc.P_starttime.Nano(), nil
}
