//go:build unix && !darwin && !linux

package checkpoint

import "golang.org/x/sys/unix"

// isPlaceholder has no sign to go by here.
func (openDir) isPlaceholder(*unix.Stat_t) bool { return false }
