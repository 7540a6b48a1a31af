package launch

import "syscall"

// endWithParent lets `kill -9` reach the program that was meant.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
