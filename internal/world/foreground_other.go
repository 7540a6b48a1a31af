//go:build !unix

package world

func controllingTerminal() (has, inForeground bool) { return false, false }
