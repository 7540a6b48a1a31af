//go:build !unix

package proc

func controllingTerminal() (has, inForeground bool) { return false, false }
