//go:build unix

package update

import (
	"os/exec"
	"syscall"
)

// Detach starts a program with no terminal and no streams, so that it can
// neither ask nor print, and outlives the shell.
func Detach(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}
