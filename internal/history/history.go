// Package history is what a person sees of an agent's work, and takes back.
//
// There are three ways to capture. Package checkpoint scans a project before and after each step, package keep
// holds what a shim saw about to be destroyed, and package watch copies single files that no checkpoint holds.
// This package joins them. docs/architecture.md defines its words: step, span, author, session and row.
//
// Recording:
//
//	record*.go, summary.go   a command, an edit or an end becomes a checkpoint; what is stored of a line
//	project.go, paths.go     which project a path belongs to, and how the path is spelled
//	space.go                 the limits, pruning, and the check for damage
//	forget.go, remains.go    deleting from the record, and where the same bytes remain
//
// Reading, each line built on those above it:
//
//	view.go, entries.go           a project's checkpoints, with those of the folders above it; its entries
//	spans.go                      the time from one checkpoint to the next, and the author of each change in it
//	row.go, sessions.go           a step with what its shims kept or refused; the steps of one conversation
//	changes.go, git.go            what a row has done to the files, and to git's state
//	certainty.go                  whether that is all
//	ids.go, times.go, moment.go   what a typed word names
//	log*.go, listing.go           rows as `agentsh log` lists them, in a table or as JSON
//	patch_watched.go, status.go   the changes of watched files as text; how well a project is covered
//
// Restoring, in the order in which it happens:
//
//	undo*.go, rewind*.go                   what each verb wishes for
//	selection.go, unwind.go                taking back some changes, and keeping the others
//	wishes.go, databases.go, git_back.go   versions of files, and git's state, as wishes for package restore
//	intent.go                              a verb's wishes, and the plan that comes of them
//	reopen.go, moves.go, pick.go           opening shut folders, moving things back, and asking about each hunk
//	keep_present.go, restoring.go          keeping what the plan displaces, and carrying it out
//	notes.go, pushes.go                    what a restore says beside its paths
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
