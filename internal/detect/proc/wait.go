package proc

import "time"

// WaitForEnd returns once a process that is no child of this one has exited, or at the deadline.
// It reports whether it has. start is what StartOf has said of it.
func WaitForEnd(pid int, start int64, deadline time.Time) (hasEnded bool) {
	pause := time.Millisecond
	for {
		if now, err := StartOf(pid); err != nil || now != start {
			return true
		}
		if time.Now().After(deadline) {
			return false
		}
		if awaitExit(pid, time.Until(deadline)) {
			return true
		}
		// The system cannot tell of its end, so it is asked again and again.
		time.Sleep(pause)
		pause = min(2*pause, 50*time.Millisecond)
	}
}
