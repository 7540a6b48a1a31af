// Package keep keeps what an agent's command is about to destroy, mostly by hard links.
//
// The store is the folder undo/v1 in the state folder, 1 being the format. Each
// entry is a folder TIME-ID-SIZE in it, which holds
//
//	entry.json   an Entry
//	manifest     the size and the checksum of each file, unless release 278f7e8 made the entry
//	0, 1, ...    the file, link or tree of each of its paths
//	after0, ...  for each change of a watched file, the version that it has left, if that is small
//	git0, ...    a pack of git's objects for each of its repositories
//
// An entry is built under a name that starts with a dot, and then renamed. So
// whatever ends a process, the others see a whole entry or none, without a lock.
package keep

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// Store is one user's entries.
type Store struct {
	config.Undo
	Dirs places.Dirs

	roots   []string
	problem error
}

// inState is the store's place in a state folder.
var inState = filepath.Join("undo", "v1")

// Roots returns the folders that hold entries: the state folder's, and those that stood in for it.
func (s *Store) Roots() []string {
	if s.roots == nil {
		s.roots, s.problem = s.Dirs.Stores(inState)
	}
	return s.roots
}

// Problem returns why a part of the store cannot be used, or nil.
func (s *Store) Problem() error {
	s.Roots()
	return s.problem
}

const buildingPrefix = ".building-"

// begin makes the folder in which an entry is built.
func (s *Store) begin(e *Entry) error {
	e.ID = cmp.Or(e.ID, fmt.Sprintf("%08x", rand.Uint32()))
	e.Time = time.Now()
	s.roots = nil
	return s.Dirs.WriteInStore(inState, func(root string) error {
		e.folder = filepath.Join(root, buildingPrefix+e.ID)
		return os.Mkdir(e.folder, 0o700)
	})
}

// finish writes the record, and lets others see the entry. used is the space that its files take.
func (s *Store) finish(e *Entry, used int64) error {
	record, err := json.Marshal(e)
	if err == nil {
		err = os.WriteFile(filepath.Join(e.folder, recordName), record, 0o600)
	}
	if err != nil {
		files.RemoveTree(e.folder, time.Time{})
		return files.Cause(err)
	}
	final := slot{id: e.ID, time: e.Time, used: used + 3*blockSize + int64(len(record))}
	switch {
	case e.IsRestore():
		final.class = byRestore
	case e.Script && e.Outcome != Refused:
		final.class = byScript
	case used > s.MaxSize:
		final.class = large
	}
	root := filepath.Dir(e.folder)
	if err := os.Rename(e.folder, filepath.Join(root, final.name())); err != nil {
		files.RemoveTree(e.folder, time.Time{})
		return files.Cause(err)
	}
	e.folder = filepath.Join(root, final.name())
	noteUse(root, final)
	return nil
}

// Note records a command of which nothing is kept, and gives it an ID.
func (s *Store) Note(e *Entry) error {
	err := s.begin(e)
	if err == nil {
		err = s.finish(e, 0)
	}
	return err
}

// Entries yields the entries, newest first, or the error of one that is damaged.
func (s *Store) Entries(yield func(*Entry, error) bool) {
	for _, slot := range slotsIn(s.Roots()...) {
		e, err := slot.read()
		// One that has been pruned meanwhile is not damaged.
		if (err == nil || files.Exists(slot.folder)) && !yield(e, err) {
			return
		}
	}
}

// ErrNoEntry is the error for an id that names no entry, or more than one.
var ErrNoEntry = errors.New("`agentsh log` lists the entries")

// IDs returns those of all entries, newest first.
func (s *Store) IDs() (ids []string) {
	for _, slot := range slotsIn(s.Roots()...) {
		ids = append(ids, slot.id)
	}
	return ids
}

// slot finds an entry by its id, or by a start of it that no other has.
func (s *Store) slot(id string) (slot, error) {
	var found []slot
	for _, slot := range slotsIn(s.Roots()...) {
		if strings.HasPrefix(slot.id, strings.ToLower(id)) {
			found = append(found, slot)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return slot{}, fmt.Errorf("%q starts the ids of %d entries, such as %s and %s; %w", id, len(found), found[0].id, found[1].id, ErrNoEntry)
	case s.Problem() != nil:
		return slot{}, s.Problem()
	}
	return slot{}, fmt.Errorf("there is no entry %q; %w", id, ErrNoEntry)
}

// Find returns the entry with that id, or with a unique start of it.
func (s *Store) Find(id string) (*Entry, error) {
	slot, err := s.slot(id)
	if err != nil {
		return nil, err
	}
	return slot.read()
}

// NewestRefusal does not pass over a damaged entry, which may be what is meant.
func (s *Store) NewestRefusal() (*Entry, error) {
	for e, err := range s.Entries {
		if err != nil {
			return nil, fmt.Errorf("%w; name an earlier one by its id", err)
		}
		if e.Outcome == Refused {
			return e, nil
		}
	}
	return nil, cmp.Or(s.Problem(), errors.New("nothing has been refused"))
}

// Size returns the number of entries, and about how much space they take.
func (s *Store) Size() (entries int, used int64) {
	list := slotsIn(s.Roots()...)
	for _, slot := range list {
		used += slot.used
	}
	return len(list), used
}

// lockOf is held while an entry is brought back, or chosen for pruning. The system
// lets go of it when its process ends.
func lockOf(root string) *flock.Flock { return flock.New(filepath.Join(root, ".lock")) }

// Prepare makes the store before its first entry, so that Lock has something to lock.
func (s *Store) Prepare() {
	_ = s.Dirs.WriteInStore(inState, func(string) error { return nil })
	s.roots = nil
}

// Lock waits for every root that can be locked at all.
func (s *Store) Lock() (unlock func()) {
	var locks []*flock.Flock
	for _, root := range slices.Sorted(slices.Values(s.Roots())) {
		if lock := lockOf(root); lock.Lock() == nil {
			locks = append(locks, lock)
		}
	}
	return func() {
		for _, lock := range locks {
			_ = lock.Unlock()
		}
	}
}
