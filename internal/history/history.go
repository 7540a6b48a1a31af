// Package history is what a person sees of an agent's work, and takes back.
//
// There are two ways to capture: package checkpoint scans a project before each command, and package keep
// holds what a shim saw about to be destroyed. Package watch adds entries for single files outside the projects.
// This package joins them:
//
//	project.go   which project a path belongs to
//	view.go      a project's steps, with those of the folders above it
//	row.go       a step, with what its shims kept or refused
//	log.go       rows as `agentsh log` lists them
//	undo.go, undo_path.go, rewind.go   what each verb wishes for
//	restoring.go plans those wishes, keeps what they displace, and carries them out
package history

import (
	"errors"
	"slices"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/watch"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// History is one user's record.
type History struct {
	Dirs        places.Dirs
	Checkpoints *checkpoint.Store
	Entries     *keep.Store
	Watched     *watch.Store
}

// Open returns the history in these folders. It reads nothing yet.
// settings are the agents' own files, which are watched along with the startup files.
func Open(dirs places.Dirs, limits config.Undo, settings ...string) *History {
	entries := &keep.Store{Undo: limits, Dirs: dirs}
	return &History{
		Dirs:        dirs,
		Checkpoints: &checkpoint.Store{Undo: limits, Dirs: dirs},
		Entries:     entries,
		Watched:     &watch.Store{Entries: entries, Always: append(dirs.StartupAndConfig(), settings...)},
	}
}

// Problem returns why a part of the history cannot be read, or nil.
func (h *History) Problem() error { return errors.Join(h.Entries.Problem(), h.Checkpoints.Problem()) }

// Folders returns those that hold the history.
func (h *History) Folders() []string {
	return slices.Concat(h.Checkpoints.Folders(), h.Entries.Roots(), h.Watched.Roots())
}

// Size returns about how much space it takes.
func (h *History) Size() int64 {
	_, kept := h.Entries.Size()
	return kept + h.Checkpoints.Used() + h.Watched.Used()
}

// IsEmpty reports whether it holds nothing at all.
func (h *History) IsEmpty() bool {
	return len(h.Entries.IDs())+len(h.Checkpoints.Projects()) == 0 && h.Watched.Used() == 0
}

// Show writes a path for a message.
func (h *History) Show(path string) string { return names.Show(h.Dirs.Abbreviate(path)) }
