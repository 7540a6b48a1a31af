//go:build !linux && !windows

package launch

import "syscall"

// endWithParent cannot be had here.
func endWithParent() *syscall.SysProcAttr { return nil }
