//go:build !linux

package proc

import "time"

func awaitExit(int, time.Duration) bool { return false }
