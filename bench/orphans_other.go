//go:build unix && !linux

package main

func adoptOrphans() bool { return false }
