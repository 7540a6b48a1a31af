//go:build !darwin

package files

func skipInTimeMachine(string) {}
