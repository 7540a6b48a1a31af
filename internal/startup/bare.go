package startup

import (
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// A bare shell surely has no alias, function or option to mend, and needs no function of ours
// before its command. Not parsing those functions saves it over a millisecond.

func needsFunctions(a *profile.Agent) bool {
	return a.OnTerminal || a.ReplaysSnapshot || a.Replay != nil || a.Arrival != profile.Arrival{} || len(a.Judged) > 0
}

// mayBeShaped reads files, and so is asked last.
func (s *Session) mayBeShaped(shell shells.Bourne, inBlock bool) bool {
	if first, _ := shell.FilesAtStart(s.Dirs, false, false); (first != "") != inBlock {
		return true // it is reading a file that it does not always read
	}
	variables, paths := shell.Shapers(s.Dirs)
	isShaper := func(entry string) bool {
		return slices.ContainsFunc(variables, func(start string) bool { return strings.HasPrefix(entry, start) })
	}
	mayShape := func(path string) bool { return !install.ReadOwnLines(path).OnlyAssign(s.Dirs.Home) }
	return slices.ContainsFunc(os.Environ(), isShaper) || slices.ContainsFunc(paths, mayShape)
}
