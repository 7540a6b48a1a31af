package startup

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/startup/toolpath"
	"github.com/agentsh/agentsh/shells"
)

// withPersonsFolders returns a PATH with the folders of the person's startup files, if the agent cannot have inherited them.
func (s *Session) withPersonsFolders(id profile.Identity, path string) string {
	env := s.World.Env
	switch {
	case path == "", id.SkipRC, id.Keeps("PATH"):
		return path
	case env.Get(envvar.RCDone) != "":
		return path // a folder that is missing has been taken off, as by `nvm use`
	case env.Get(envvar.Changed) != "":
		return path // an agent's shell further up has seen to it
	}
	return strings.Join(toolpath.Fill(filepath.SplitList(path), s.pathNotes()...), string(filepath.ListSeparator))
}

// pathNotes starts with the note of the person's own shell. Agents choose a shell of their own.
func (s *Session) pathNotes() (notes []toolpath.Note) {
	if files.Private(s.Dirs.State, fs.ModeDir) != nil {
		return nil
	}
	for _, shell := range shells.All() {
		note := toolpath.Read(toolpath.NoteOf(s.Dirs.State, shell.Name()), s.Dirs.Home)
		if shell.Name() == proc.Base(s.World.Env.Get("SHELL")) {
			notes = slices.Insert(notes, 0, note)
		} else {
			notes = append(notes, note)
		}
	}
	return notes
}

// fillPath gives PATH the person's folders that it lacks. For a login shell, it goes by
// the PATH from before its files ran, and returns that with them.
func (s *Session) fillPath(id profile.Identity, first string) (changes profile.Changes, filledFirst string) {
	if first != "" {
		filledFirst = s.withPersonsFolders(id, first)
		return profile.LeadWithShims("", s.World.Env, filledFirst), filledFirst
	}
	now := s.World.Env.Get("PATH")
	if filled := s.withPersonsFolders(id, now); filled != now {
		changes = profile.Setting("PATH", filled)
	}
	return changes, ""
}

// firstPath returns the PATH that a login shell had before its files ran, or "".
func (s *start) firstPath(id profile.Identity) string {
	env := s.World.Env
	switch {
	case !s.invoked.Login || id.Keeps("PATH"):
		return ""
	case env.Get(envvar.FirstPath) != "":
		return env.Get(envvar.FirstPath)
	}
	// The system's files run before bash reaches the hook. Linux still shows what it began with.
	if environ, _ := s.World.Processes.Environ(s.process.PID); environ != nil {
		return proc.EnvOf(environ...).Get("PATH")
	}
	// macOS hides that. Its path_helper only shuffles the folders, so the parent's order
	// serves if they are all still here. zsh reaches the hook before any of it.
	environ, _ := s.World.Processes.Environ(s.process.Parent)
	parents, now := filepath.SplitList(proc.EnvOf(environ...).Get("PATH")), filepath.SplitList(env.Get("PATH"))
	isShuffled := len(parents) > 0 && !slices.ContainsFunc(parents, func(dir string) bool { return !slices.Contains(now, dir) })
	if _, comesFirst := s.Shell.(shells.Leader); isShuffled && !comesFirst {
		return proc.EnvOf(environ...).Get("PATH")
	}
	return env.Get("PATH")
}
