package shim

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

// callerOf tells who has started a command, which is this process.
func callerOf(d *detect.Detector, c cmdline.Command) detect.Caller {
	return d.Caller(func(ancestor *proc.Process) bool { return cmdline.Launches(ancestor) || spellsOut(ancestor, c) })
}

// spellsOut tells a launcher that no list has, such as a script that tries its arguments
// three times: those end in the very command.
func spellsOut(p *proc.Process, c cmdline.Command) bool {
	start := len(p.Args) - len(c.Argv)
	switch {
	case start <= 0, len(c.Argv) <= 1:
		return false
	case strings.HasPrefix(p.Program(), "git"):
		return false // as for `submodule foreach`
	}
	return proc.Base(p.Args[start]) == c.Program() && slices.Equal(p.Args[start+1:], c.Args())
}
