//go:build !darwin && !linux

package files

// ShareBlocks cannot be done here.
func ShareBlocks(string, string) bool { return false }
