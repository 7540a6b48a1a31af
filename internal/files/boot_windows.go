package files

import (
	"time"

	"golang.org/x/sys/windows"
)

// BootID differs after each start of the system.
func BootID() string {
	return time.Now().Add(-windows.DurationSinceBoot()).Truncate(time.Minute).UTC().Format(time.DateTime)
}
