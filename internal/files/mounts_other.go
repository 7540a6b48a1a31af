//go:build !linux && !darwin

package files

// ReadMounts knows of none here. On Windows a mounted folder is a reparse point, which no walk takes for a folder.
func ReadMounts() Mounts { return nil }
