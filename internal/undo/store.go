// Package undo keeps what an agent's command is about to destroy, and brings it back.
//
// The store is the folder undo/v1 in the state folder, 1 being the format. Each
// entry is a folder TIME-ID-SIZE in it, which holds
//
//	entry.json   an Entry
//	0, 1, ...    the file, link or tree of each of its paths
//	git0, ...    a pack of git's objects for each of its repositories
//
// An entry is built under a name that starts with a dot, and then renamed. So
// whatever ends a process, the others see a whole entry or none, without a lock.
package undo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// The outcomes of an Entry.
const (
	Kept    = "kept"
	NotKept = "not kept"
	Refused = "refused"
)

// Path is a name that is stored as Go quotes it, since JSON holds only valid UTF-8.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(p))), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(string(text))
	*p = Path(name)
	return err
}

// Entry is the record of one command. It holds no argument but paths.
type Entry struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`
	Dir     Path      `json:"dir"`
	Command string    `json:"command"` // the program and its subcommand
	Outcome string    `json:"outcome"`
	// Why says what a refused command would lose, or why something was not kept.
	Why   string       `json:"why,omitempty"`
	Paths []Path       `json:"paths"`
	Bytes int64        `json:"bytes"`
	Git   []Repository `json:"git,omitempty"`
	// Fingerprint is that of a refused command.
	Fingerprint string `json:"fingerprint,omitempty"`

	folder string
}

// AllPaths returns the paths, with those of what was kept from git.
func (e *Entry) AllPaths() []string {
	paths := []string{}
	for _, path := range e.Paths {
		paths = append(paths, string(path))
	}
	for _, r := range e.Git {
		paths = append(paths, r.paths(paths)...)
	}
	return paths
}

// Store is one user's entries.
type Store struct {
	config.Undo
	Dirs places.Dirs
	// Git returns the real git, which no shim stands before.
	Git func() string
}

func storeIn(state string) string { return filepath.Join(state, "undo", "v1") }

// Roots returns the folders that hold entries: the state folder's, and those that
// stood in for it. Some sandboxes have a temporary directory inside the usual one.
func (s *Store) Roots() (roots []string) {
	states := []string{s.Dirs.State}
	for _, temp := range []string{s.Dirs.Temp(), "/tmp"} {
		inner, _ := filepath.Glob(files.Spare(filepath.Join(temp, "*"), s.Dirs.Home))
		states = slices.Concat(states, []string{files.Spare(temp, s.Dirs.Home)}, inner)
	}
	for i, state := range states {
		trusted := state != "" && (i == 0 || files.Private(filepath.Dir(state), fs.ModeDir) == nil)
		if root := storeIn(state); trusted && files.Private(root, fs.ModeDir) == nil && !slices.ContainsFunc(roots, func(r string) bool { return files.Same(r, root) }) {
			roots = append(roots, root)
		}
	}
	return roots
}

// begin makes the folder in which an entry is built.
func (s *Store) begin(e *Entry) error {
	e.ID, e.Time = fmt.Sprintf("%08x", rand.Uint32()), time.Now()
	inState := func(state string) error {
		e.folder = filepath.Join(storeIn(state), buildingPrefix+e.ID)
		if err := files.MakePrivate(storeIn(state)); err != nil {
			return err
		}
		return os.Mkdir(e.folder, 0o700)
	}
	err := errors.New("HOME is not set")
	if s.Dirs.State != "" {
		err = inState(s.Dirs.State)
	}
	if err == nil {
		return nil
	}
	if spare, spareErr := files.MakeSpare(s.Dirs.Temp(), s.Dirs.Home); spareErr == nil && inState(spare) == nil {
		return nil
	}
	return files.Cause(err)
}

// finish writes the record, and lets others see the entry. used is the space that it takes.
func (s *Store) finish(e *Entry, used int64) error {
	record, err := json.Marshal(e)
	if err == nil {
		err = os.WriteFile(filepath.Join(e.folder, "entry.json"), record, 0o600)
	}
	used += 2*blockSize + int64(len(record))
	root := filepath.Dir(e.folder)
	if final := filepath.Join(root, fmt.Sprintf("%016x-%s-%d", e.Time.UnixNano(), e.ID, used)); err == nil {
		if err = os.Rename(e.folder, final); err == nil {
			e.folder = final
			noteUse(root, used)
			return nil
		}
	}
	removeTree(e.folder)
	return files.Cause(err)
}

// Note records a command of which nothing is kept, and gives it an ID.
func (s *Store) Note(e *Entry) error {
	err := s.begin(e)
	if err == nil {
		err = s.finish(e, 0)
	}
	if err == nil {
		s.pruneIfDue(filepath.Dir(e.folder))
	}
	return err
}

// slot is what the name of an entry's folder tells.
type slot struct {
	folder, id string
	time       time.Time
	used       int64
}

// slots lists the entries in these folders, newest first.
func slots(roots ...string) (list []slot) {
	for _, root := range roots {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if parts := strings.Split(entry.Name(), "-"); len(parts) == 3 {
				nanoseconds, err := strconv.ParseInt(parts[0], 16, 64)
				if used, _ := strconv.ParseInt(parts[2], 10, 64); err == nil {
					list = append(list, slot{filepath.Join(root, entry.Name()), parts[1], time.Unix(0, nanoseconds), used})
				}
			}
		}
	}
	slices.SortFunc(list, func(a, b slot) int { return b.time.Compare(a.time) })
	return list
}

func (s slot) read() (*Entry, error) {
	const largestRecord = 1 << 30
	e := &Entry{folder: s.folder}
	record, err := files.ReadUpTo(filepath.Join(s.folder, "entry.json"), largestRecord)
	if err == nil {
		err = json.Unmarshal(record, e)
	}
	if err != nil || e.ID != s.id {
		return nil, fmt.Errorf("the record of entry %s is damaged; what was kept is in %s", s.id, s.folder)
	}
	return e, nil
}

// Entries yields the entries, newest first, or the error of one that is damaged.
func (s *Store) Entries(yield func(*Entry, error) bool) {
	for _, slot := range slots(s.Roots()...) {
		if !yield(slot.read()) {
			return
		}
	}
}

// ErrNoEntry is the error for an entry that is not there.
var ErrNoEntry = errors.New("`agentsh log` lists the entries")

func (s *Store) slot(id string) (slot, error) {
	for _, slot := range slots(s.Roots()...) {
		if slot.id == id {
			return slot, nil
		}
	}
	return slot{}, fmt.Errorf("there is no entry %q; %w", id, ErrNoEntry)
}

// Find returns the entry with that id or, for "", the newest one with that outcome.
// It does not pass over a damaged one, which may be what is meant.
func (s *Store) Find(id, outcome string) (*Entry, error) {
	if id != "" {
		slot, err := s.slot(id)
		if err != nil {
			return nil, err
		}
		return slot.read()
	}
	for e, err := range s.Entries {
		if err != nil {
			return nil, fmt.Errorf("%w; name an earlier one by its id", err)
		}
		if e.Outcome == outcome {
			return e, nil
		}
	}
	return nil, fmt.Errorf("nothing has been %s", outcome)
}

// Size returns the number of entries, and about how much space they take.
func (s *Store) Size() (entries int, used int64) {
	for _, slot := range slots(s.Roots()...) {
		entries, used = entries+1, used+slot.used
	}
	return entries, used
}

// Forget deletes the entry with that id, or all for "", and returns about how much space they took.
func (s *Store) Forget(id string) (freed int64, err error) {
	doomed := slots(s.Roots()...)
	if id != "" {
		slot, err := s.slot(id)
		if doomed = append(doomed[:0], slot); err != nil {
			return 0, err
		}
	}
	for _, slot := range doomed {
		freed, err = freed+slot.used, errors.Join(err, slot.remove())
	}
	s.Prune()
	return freed, err
}
