//go:build !linux && !darwin && !windows

package files

import "time"

// BootID changes every hour, in place of one that differs after each start of the system.
func BootID() string { return time.Now().Truncate(time.Hour).UTC().Format(time.DateTime) }
