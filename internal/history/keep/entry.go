package keep

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
)

// The outcomes of an Entry.
const (
	Kept    = "kept"
	NotKept = "not kept"
	Refused = "refused"
)

// Entry is the record of one command. It holds no argument that could be a secret.
type Entry struct {
	ID      string      `json:"id"`
	Time    time.Time   `json:"time"`
	Agent   string      `json:"agent"`
	Dir     effect.Path `json:"dir"`
	Command string      `json:"command"` // the program and its subcommand
	Outcome string      `json:"outcome"`
	// Why says what a refused command would lose, or why something was not kept.
	Why   string              `json:"why,omitempty"`
	Paths []effect.Path       `json:"paths"`
	Bytes int64               `json:"bytes"`
	Git   []effect.Repository `json:"git,omitempty"`
	// Mounts are those that its paths lay in, or held.
	Mounts []effect.Path `json:"mounts,omitempty"`
	// Script: a script or another program ran the command, and not the agent itself.
	Script bool `json:"script,omitempty"`
	// Unreviewed: it holds only what the command might have lost, and nobody has looked since.
	Unreviewed bool `json:"unreviewed,omitempty"`
	// Shell is the pid of the agent's shell, if that is known.
	Shell int `json:"shell,omitempty"`
	// Restore is set if the command is agentsh's own. The paths are then what that has displaced.
	Restore *Restore `json:"restore,omitempty"`
	// Watched is set if no shim has made the entry, but a comparison of watched files.
	Watched *Watched `json:"watched,omitempty"`
	// Step is, for a rewind by release 1f12d31, the checkpoint that holds the paths. The entry has no copies then.
	Step string `json:"step,omitempty"`
	// Fingerprint and Words are those of a refused command. The words leave out all that could be a secret.
	Fingerprint string `json:"fingerprint,omitempty"`
	Words       string `json:"words,omitempty"`

	folder string
	// from and to are the old and the new path of a project that has been renamed since.
	from, to string
}

// Restore is what is needed, besides the copies, to take a restore back.
type Restore struct {
	// Of is the id of what it has taken back, or has brought a path back from.
	Of string `json:"of,omitempty"`
	// IsReturn: it has put its paths back to before that, past whatever came later.
	IsReturn bool `json:"return,omitempty"`
	// Marks are the ids that count as taken back because of it.
	Marks []string `json:"marks,omitempty"`
	// MovesRefs: it has changed git's state too, which its step's checkpoints hold.
	MovesRefs bool `json:"refs,omitempty"`
	// Moves are those of what no checkpoint holds, each from one path to another.
	Moves [][2]effect.Path `json:"moves,omitempty"`
	// Absent are the paths that it has made, and Folders those that it has deleted or given another mode.
	Absent  []effect.Path `json:"absent,omitempty"`
	Folders []Folder      `json:"folders,omitempty"`
}

// Folder is one without what it holds.
type Folder struct {
	Path effect.Path `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

// The commands of restores.
const (
	ByUndo   = "agentsh undo"
	ByRewind = "agentsh rewind"
)

// IsRestore reports whether the command is agentsh's own.
func (e *Entry) IsRestore() bool { return e.Command == ByUndo || e.Command == ByRewind }

// Follow makes the entry name the paths in a renamed folder as they are called now.
func (e *Entry) Follow(from, to string) {
	e.from, e.to = from, to
	follow := func(path *effect.Path) { *path = effect.Path(e.followed(string(*path))) }
	follow(&e.Dir)
	for i := range e.Paths {
		follow(&e.Paths[i])
	}
	for i := range e.Mounts {
		follow(&e.Mounts[i])
	}
	for i := range e.Git {
		follow(&e.Git[i].Dir)
		follow(&e.Git[i].Root)
	}
	for i := range e.Changes() {
		follow(&e.Watched.Changes[i].Path)
	}
	if e.Restore == nil {
		return
	}
	for i := range e.Restore.Moves {
		follow(&e.Restore.Moves[i][0])
		follow(&e.Restore.Moves[i][1])
	}
	for i := range e.Restore.Absent {
		follow(&e.Restore.Absent[i])
	}
	for i := range e.Restore.Folders {
		follow(&e.Restore.Folders[i].Path)
	}
}

// HasFollowedTo reports whether Follow has led the entry to that folder.
func (e *Entry) HasFollowedTo(folder string) bool { return e.to != "" && e.to == folder }

func (e *Entry) followed(path string) string {
	if e.from == "" || !files.Within(path, e.from) {
		return path
	}
	return e.to + path[len(e.from):]
}

// facts returns those of the manifest by their present paths, or nil if there is none.
func (e *Entry) facts() map[string]fact {
	facts := readManifest(e.folder)
	if e.from == "" || facts == nil {
		return facts
	}
	moved := map[string]fact{}
	for path, f := range facts {
		moved[e.followed(path)] = f
	}
	return moved
}

// AllPaths returns the paths, with those of what was kept from git, and all that a restore has changed.
func (e *Entry) AllPaths() []string {
	paths := []string{}
	for _, path := range e.Paths {
		paths = append(paths, string(path))
	}
	for _, r := range e.Git {
		paths = append(paths, gitPaths(r, paths)...)
	}
	for _, c := range e.Changes() {
		if c.IsNew {
			paths = append(paths, string(c.Path))
		}
	}
	if e.Restore == nil {
		return paths
	}
	for _, move := range e.Restore.Moves {
		paths = append(paths, string(move[1]))
	}
	for _, path := range e.Restore.Absent {
		paths = append(paths, string(path))
	}
	for _, folder := range e.Restore.Folders {
		paths = append(paths, string(folder.Path))
	}
	return paths
}

// Contents returns AllPaths, with the files inside each folder.
func (e *Entry) Contents() []string {
	paths, copies := e.AllPaths(), e.copies()
	for path, f := range e.facts() {
		if f.size >= 0 && copies.of(path) != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// SetPaths records the paths of a command of which nothing is kept.
func (e *Entry) SetPaths(paths []string) {
	const mostListed = 1000
	e.Paths = nil
	for _, path := range paths[:min(len(paths), mostListed)] {
		e.Paths = append(e.Paths, effect.Path(path))
	}
}

// Folder returns where the entry is stored.
func (e *Entry) Folder() string { return e.folder }

// copyOf returns where the entry keeps the path with that index, and packOf the repository.
func (e *Entry) copyOf(index int) string { return filepath.Join(e.folder, strconv.Itoa(index)) }
func (e *Entry) packOf(index int) string { return filepath.Join(e.folder, fmt.Sprint("git", index)) }

const recordName = "entry.json"

// class says how an entry is pruned. It ends the name of the entry's folder.
type class string

const (
	ordinary class = ""
	byScript class = ".script"
	// byRestore holds what a restore has taken from a person, and is kept for `days` whatever the space.
	byRestore class = ".restore"
	// large is the agent's own deletion that alone exceeds max_size.
	large class = ".large"
)

// slot is what the name of an entry's folder tells, so that most work needs no record.
type slot struct {
	folder, id string
	time       time.Time
	used       int64 // bytes on disk
	class      class
}

func (s slot) name() string {
	return fmt.Sprintf("%016x-%s-%d%s", s.time.UnixNano(), s.id, s.used, s.class)
}

// slotsIn lists the entries in these folders, newest first.
func slotsIn(roots ...string) (list []slot) {
	for _, root := range roots {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if s, isEntry := parseSlot(root, entry.Name()); isEntry {
				list = append(list, s)
			}
		}
	}
	slices.SortFunc(list, func(a, b slot) int { return b.time.Compare(a.time) })
	return list
}

func parseSlot(root, name string) (s slot, isEntry bool) {
	suffix := filepath.Ext(name)
	parts := strings.Split(strings.TrimSuffix(name, suffix), "-")
	if len(parts) != 3 {
		return s, false
	}
	nanoseconds, err := strconv.ParseInt(parts[0], 16, 64)
	used, _ := strconv.ParseInt(parts[2], 10, 64)
	return slot{filepath.Join(root, name), parts[1], time.Unix(0, nanoseconds), used, class(suffix)}, err == nil
}

// Damage is the error for an entry whose record cannot be read.
type Damage struct {
	ID     string
	Time   time.Time
	folder string
}

func (d *Damage) Error() string {
	return fmt.Sprintf("the record of entry %s is damaged; what was kept is in %s", d.ID, d.folder)
}

func (s slot) read() (*Entry, error) {
	const largestRecord = 1 << 30
	e := &Entry{folder: s.folder}
	record, err := files.ReadUpTo(filepath.Join(s.folder, recordName), largestRecord)
	if err == nil {
		err = json.Unmarshal(record, e)
	}
	if err != nil || e.ID != s.id {
		return nil, &Damage{s.id, s.time, s.folder}
	}
	return e, nil
}

// copies finds where an entry keeps each of the paths that it holds.
type copies map[string]string

func (e *Entry) copies() copies {
	c := copies{}
	for i, path := range e.Paths {
		c[string(path)] = e.copyOf(i)
	}
	return c
}

// of returns the place of a path, or "" if it lies in none of the entry's.
func (c copies) of(path string) string {
	for top := path; top != filepath.Dir(top); top = filepath.Dir(top) {
		if kept, found := c[top]; found {
			return kept + path[len(top):]
		}
	}
	return ""
}
