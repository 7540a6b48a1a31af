//go:build !linux

package files

func sharedExtents(string) []extent { return nil }
