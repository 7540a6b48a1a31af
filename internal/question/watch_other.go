//go:build !linux

package question

// StartWatcher does nothing here.
func StartWatcher(...string) {}

// Watch does nothing here.
func Watch(Line) {}
