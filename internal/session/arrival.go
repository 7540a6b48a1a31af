package session

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/toolpath"
	"github.com/agentsh/agentsh/shells"
)

// arrival decides what is done about the startup files that a new shell is about to run.
func (s *start) arrival(kind Kind, id profile.Identity, in installed) (a profile.Arrival) {
	starter, canTell := s.Shell.(shells.Starter)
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

// missingTools returns the folders of the person's rc files that a shell which reads none of those lacks.
func (s *start) missingTools(kind Kind, id profile.Identity, line cmdline.Line) []string {
	_, canAdd := s.Shell.(shells.Starter)
	if !canAdd || kind != Command || !s.isNew() || !s.isCaught() || id.SkipRC || id.Keeps("PATH") || id.Keeps("rc_path") {
		return nil
	}
	onPath := filepath.SplitList(s.World.Env.Get("PATH"))
	missing := slices.DeleteFunc(toolpath.Folders(s.Dirs, s.World.Env), func(dir string) bool { return slices.Contains(onPath, dir) })
	if len(missing) > 0 && s.searchesPath(line) {
		return nil
	}
	return missing
}

// searchesPath reports whether a line sources a file that puts a folder first only if PATH lacks it, as
// rustup's does. The folder would then stay at the end.
func (s *start) searchesPath(line cmdline.Line) bool {
	commands, _ := line.Commands()
	for _, c := range commands {
		path, isSourced := c.Sourced()
		// A harness's snapshot holds functions, and runs none of them.
		if !isSourced || strings.Contains(path, "snapshot") {
			continue
		}
		for sourced := range install.Lines(places.Real(c.Dir, path), s.Dirs.Home) {
			if strings.Contains(sourced.Text, ":$PATH:") || strings.Contains(sourced.Text, ":${PATH}:") {
				return true
			}
		}
	}
	return false
}
