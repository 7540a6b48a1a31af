//go:build !unix

package toolenv

import "os"

func killGroup(leader *os.Process) error { return leader.Kill() }
