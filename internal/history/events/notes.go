package events

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/places"
)

const storeName = "sessions"

// Notes are what the hooks leave for the agent's commands, and for `status`. They hold only hashes and times.
type Notes struct{ Dirs places.Dirs }

// Note is about one process of an agent's, or one of its conversations.
type Note struct {
	// Session is the history's id: for a subagent its parent's, and for a process the one last heard of.
	Session string `json:"session"`
	// Announced is when a tool last was.
	Announced time.Time `json:"announced,omitzero"`
	// HasMissed: a hook has failed since, so a tool may have run unannounced.
	HasMissed bool `json:"missed,omitempty"`
}

// Read returns the note under a key, which is an id of the history's. It is empty if there is none.
func (n Notes) Read(key string) (note Note) {
	if n.Dirs.State == "" || key == "" {
		return note
	}
	if text, err := files.ReadCache(n.path(key)); err != nil || json.Unmarshal(text, &note) != nil {
		return Note{}
	}
	return note
}

// Write needs no stand-in for the state folder: hooks run outside the sandboxes.
func (n Notes) Write(key string, note Note) {
	if n.Dirs.State == "" || key == "" {
		return
	}
	text, _ := json.Marshal(note)
	if files.WriteCache(n.path(key), text) != nil && files.MakePrivate(n.path("")) == nil {
		_ = files.WriteCache(n.path(key), text)
	}
}

func (n Notes) path(name string) string { return filepath.Join(n.Dirs.State, storeName, name) }

// Way is how agentsh hears of an agent.
type Way string

// A shell tells of Commands, and the agent's own hooks of Edits.
const (
	Commands Way = "commands"
	Edits    Way = "edits"
)

func (w Way) fileFor(agent string) string { return checkpoint.KeyOf(agent) + "." + string(w) }

// See notes that an agent has just been heard of.
func (n Notes) See(agent string, way Way) {
	if n.Dirs.State != "" && os.Chtimes(n.path(way.fileFor(agent)), time.Time{}, time.Now()) == nil {
		return
	}
	_ = n.Dirs.WriteInStore(storeName, func(root string) error {
		return files.WriteCache(filepath.Join(root, way.fileFor(agent)), nil)
	})
}

// LastSeen returns when that last was. The time is zero for never.
func (n Notes) LastSeen(way Way) func(agent string) time.Time {
	roots, _ := n.Dirs.Stores(storeName)
	return func(agent string) (last time.Time) {
		for _, root := range roots {
			info, err := os.Stat(filepath.Join(root, way.fileFor(agent)))
			if err == nil && info.ModTime().After(last) {
				last = info.ModTime()
			}
		}
		return last
	}
}

// Sweep deletes the notes of processes and conversations that have long been silent.
func (n Notes) Sweep() {
	const longest = 30 * 24 * time.Hour
	if n.Dirs.State == "" {
		return
	}
	entries, _ := os.ReadDir(n.path(""))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.Size() > 0 && time.Since(info.ModTime()) > longest {
			_ = os.Remove(n.path(entry.Name()))
		}
	}
}

// Forget deletes all notes, so that no session counts as reported any more.
func (n Notes) Forget() {
	if n.Dirs.State != "" {
		_ = os.RemoveAll(n.path(""))
	}
}
