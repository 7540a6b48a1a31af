//go:build !linux && !darwin && !windows

package proc

// StartOf answers ErrUnsupported.
func StartOf(int) (int64, error) { return 0, ErrUnsupported }
