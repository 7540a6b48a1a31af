package dropin

import (
	"io/fs"
	"os"
	"slices"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/files"
)

// Begin makes the link that the drop-ins call. From then on, an agent that is seen gets its drop-in.
func (s Set) Begin() error {
	if len(s.Agents()) == 0 {
		return nil
	}
	if err := files.MakePrivate(s.folder()); err != nil {
		return err
	}
	return files.Link(s.Binary, s.link())
}

// End undoes Begin. An entry that could not be taken out of a file then calls nothing.
func (s Set) End() { _ = os.RemoveAll(s.folder()) }

func (s Set) hasBegun() bool { return files.Private(s.folder(), fs.ModeDir) == nil }

// IsLinked reports whether the drop-ins lead to a binary.
func (s Set) IsLinked() bool {
	_, err := files.Regular(s.link())
	return err == nil
}

// Renew follows the binary, and rewrites the drop-ins that are there. A shared file is left to `setup`.
func (s Set) Renew() {
	if !s.hasBegun() || s.Begin() != nil {
		return
	}
	for _, m := range s.Agents() {
		if folder := s.receipt(m).Folder; folder != "" {
			s.applyToOwn(slices.DeleteFunc(s.missingIn(m, folder), func(c Change) bool { return c.Create }))
		}
	}
}

// Greet writes the drop-in of an agent that is at work, if that has never had one.
func (s Set) Greet(m *rules.Module) {
	hasOwnFile := slices.ContainsFunc(m.Hooks.Files, func(file rules.HookFile) bool { return !file.IsShared })
	// The folder tells the agent itself from an editor that shares its markers.
	if hasOwnFile && !files.Exists(s.receiptPath(m)) && s.hasBegun() && files.Exists(s.folderOf(m)) {
		s.applyToOwn(s.Missing(m))
	}
}

func (s Set) applyToOwn(changes []Change) {
	for _, c := range changes {
		if !c.IsShared && c.Obstacle == nil && s.Apply(&c) != nil {
			return
		}
	}
}
