package proc

// StartOf returns a number that tells a running process from the others that have had its pid.
func StartOf(pid int) (int64, error) { return startOf(pid) }
