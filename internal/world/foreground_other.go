//go:build !unix

package world

func inForeground() bool { return false }
