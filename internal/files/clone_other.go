//go:build !darwin

package files

func cloneAtOnce(string, string) bool { return false }
