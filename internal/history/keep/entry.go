package keep

import (
	"encoding/json"
	"fmt"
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
	// Script: a script or another program ran the command, and not the agent itself.
	Script bool `json:"script,omitempty"`
	// Unreviewed: it holds only what the command might have lost, and nobody has looked since.
	Unreviewed bool `json:"unreviewed,omitempty"`
	// Step is, for a rewind, the checkpoint that holds the paths. The entry has no copies then.
	Step string `json:"step,omitempty"`
	// Fingerprint and Words are those of a refused command. The words leave out all that could be a secret.
	Fingerprint string `json:"fingerprint,omitempty"`
	Words       string `json:"words,omitempty"`

	folder string
}

// AllPaths returns the paths, with those of what was kept from git.
func (e *Entry) AllPaths() []string {
	paths := []string{}
	for _, path := range e.Paths {
		paths = append(paths, string(path))
	}
	for _, r := range e.Git {
		paths = append(paths, gitPaths(r, paths)...)
	}
	return paths
}

// Contents returns AllPaths, with the files inside each folder.
func (e *Entry) Contents() []string {
	paths, copies := e.AllPaths(), e.copies()
	for path, f := range readManifest(e.folder) {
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

func (s slot) read() (*Entry, error) {
	const largestRecord = 1 << 30
	e := &Entry{folder: s.folder}
	record, err := files.ReadUpTo(filepath.Join(s.folder, recordName), largestRecord)
	if err == nil {
		err = json.Unmarshal(record, e)
	}
	if err != nil || e.ID != s.id {
		return nil, fmt.Errorf("the record of entry %s is damaged; what was kept is in %s", s.id, s.folder)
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
