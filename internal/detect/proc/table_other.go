//go:build !linux && !darwin && !windows

package proc

// System returns a table that answers ErrUnsupported.
func System() Table { return unsupported{} }

type unsupported struct{}

func (unsupported) Process(int) (Process, error)    { return Process{}, ErrUnsupported }
func (unsupported) Environ(int) ([]string, error)   { return nil, ErrUnsupported }
func (unsupported) Stream(int, int) (Stream, error) { return Stream{}, ErrUnsupported }
func (unsupported) Reads(int, Stream) (bool, error) { return false, ErrUnsupported }
