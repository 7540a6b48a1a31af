package startup

import (
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// isBare reports whether a shell surely has no alias, function or option to mend, and needs no function of
// ours before its command. Not parsing those functions saves it over a millisecond.
func (s *start) isBare(kind Kind, a *profile.Agent) bool {
	starter, canTell := s.Shell.(shells.Bourne)
	switch {
	case !canTell || !s.beginsCommand(kind) || !a.ReadsNoRC:
		return false
	case a.OnTerminal, a.ReplaysSnapshot, a.Replay != nil, a.Arrival != profile.Arrival{}, len(a.Judged) > 0:
		return false
	case len(s.process.Args) < 2 || s.process.Args[1] != "-c":
		return false // it has been given options
	}
	if first, _ := starter.FilesAtStart(s.Dirs, false, false); (first != "") != a.InBlock {
		return false // it is reading a file that it does not always read
	}
	variables, paths := starter.Shapers(s.Dirs)
	isShaper := func(entry string) bool {
		return slices.ContainsFunc(variables, func(start string) bool { return strings.HasPrefix(entry, start) })
	}
	mayShape := func(path string) bool { return !install.ReadOwnLines(path).OnlyAssign(s.Dirs.Home) }
	return !slices.ContainsFunc(os.Environ(), isShaper) && !slices.ContainsFunc(paths, mayShape)
}
