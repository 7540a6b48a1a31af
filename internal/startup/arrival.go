package startup

import (
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// arrival decides what is done about the startup files that a new shell is about to run.
func (s *start) arrival(kind Kind, id profile.Identity, in installed) (a profile.Arrival) {
	starter, canTell := s.Shell.(shells.Bourne)
	if !canTell || !s.isNew() || s.At != TopBlock || id.Keeps("rc") || id.SkipRC {
		return a
	}
	first, login := starter.FilesAtStart(s.Dirs, s.invoked.Login, s.Interactive)
	if first == "" {
		return a
	}
	if kind == Terminal {
		// One that was opened in no project is meant to go where the files take it.
		return profile.Arrival{Returns: !id.Keeps("rc_cd") && !files.Same(".", s.Dirs.Home) && !files.Same(".", "/")}
	}
	own, home := install.ReadOwnLines(first), s.Dirs.Home
	firstActs := !own.OnlySet(home)
	a.Returns = !id.Keeps("rc_cd") && (firstActs || s.invoked.Login || s.Interactive)
	if !s.beginsCommand(kind) || id.Keeps("rc_output") || !in.hasHooks {
		return a
	}
	if firstActs && own.FollowTopBlock && !own.MustRunAsItIs(home) {
		a.QuietFile = first
	}
	a.QuietLogin = areToRunQuietly(login, home)
	a.DropsOutput = s.hasOneOutput()
	return a
}

// areToRunQuietly reports whether one of the files may print, and all of them can take another stdout.
func areToRunQuietly(paths []string, home string) bool {
	var all []install.OwnLines
	for _, path := range paths {
		all = append(all, install.ReadOwnLines(path))
	}
	mayPrint := slices.ContainsFunc(all, func(own install.OwnLines) bool { return !own.OnlySet(home) })
	return mayPrint && !slices.ContainsFunc(all, func(own install.OwnLines) bool { return own.MustRunAsItIs(home) })
}

func (s *start) hasOneOutput() bool {
	stdout, err := s.World.Processes.Stream(s.process.PID, 1)
	stderr, _ := s.World.Processes.Stream(s.process.PID, 2)
	return err == nil && stdout == stderr
}
