// Package watch covers single files that no checkpoint holds: a few of HOME at all times, and those that a
// step names for as long as it runs.
//
// It keeps a copy and a stamp of each. Whenever a step begins or ends it compares the stamps, and the copy
// of a file that has changed becomes an entry of package keep. So the log and undo need know no more than entries.
//
// The store is the folder watch/v1 in the state folder. It holds
//
//	state   a header line, and a state as JSON
//	lock    which is held by whoever changes anything
//	copy-*  the copies
package watch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/keep"
)

// Store is one user's watched files.
type Store struct {
	// Entries gets the earlier versions, and has the settings and the folders.
	Entries *keep.Store
	// Always are the absolute paths that are watched at every step.
	Always []string
}

var inState = filepath.Join("watch", "v1")

const (
	stateName  = "state"
	copyPrefix = "copy-"
)

// Roots returns the state folder's store, and those that have stood in for it.
func (s *Store) Roots() []string {
	roots, _ := s.Entries.Dirs.Stores(inState)
	return roots
}

// header is all that most commands have to read.
type header struct {
	// digest is that of the files that are always watched, or 0 if it is not to be trusted.
	digest uint64
	// running counts the steps, and used is the space of the copies.
	running, used int64
}

func readHeader(root string) (h header) {
	const longest = 64
	line, _, _ := bytes.Cut(files.Head(filepath.Join(root, stateName), longest), []byte("\n"))
	if words := strings.Fields(string(line)); len(words) == 3 {
		h.digest, _ = strconv.ParseUint(words[0], 10, 64)
		h.running, _ = strconv.ParseInt(words[1], 10, 64)
		h.used, _ = strconv.ParseInt(words[2], 10, 64)
	}
	return h
}

// isAtRest reports whether there is nothing to look into: no step runs, and no file has changed.
func (h header) isAtRest(digest uint64) bool { return h.running == 0 && h.digest == digest }

// state is what one root knows.
type state struct {
	Files []*file `json:"files"`
	// Steps are those that have not ended, oldest first.
	Steps []*Step `json:"steps"`

	root   string
	digest uint64
}

// readState starts anew from one that is missing or damaged.
func readState(root string) *state {
	const largest = 64 << 20
	text, _ := files.ReadUpTo(filepath.Join(root, stateName), largest)
	_, body, _ := bytes.Cut(text, []byte("\n"))
	st := &state{root: root, digest: readHeader(root).digest}
	if json.Unmarshal(body, st) != nil || slices.Contains(st.Files, nil) || slices.Contains(st.Steps, nil) {
		return &state{root: root}
	}
	return st
}

// write also deletes the copies that the state no longer names.
func (st *state) write() error {
	var used int64
	named := map[string]bool{}
	for _, f := range st.Files {
		used += f.Used
		named[f.Copy] = true
	}
	body, err := json.Marshal(st)
	if err == nil {
		text := fmt.Appendf(nil, "%d %d %d\n%s", st.digest, len(st.Steps), used, body)
		err = files.WriteCache(filepath.Join(st.root, stateName), text)
	}
	if err != nil {
		return err
	}
	present, _ := os.ReadDir(st.root)
	for _, entry := range present {
		if strings.HasPrefix(entry.Name(), copyPrefix) && !named[entry.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(st.root, entry.Name())))
		}
	}
	return err
}

var errBusy = errors.New("another process is at work on the watched files")

// update changes a root's state in turn with all other processes.
func update(root string, patience time.Duration, change func(*state)) error {
	// Opening it for writing tells at once of a sandbox.
	lock := flock.New(filepath.Join(root, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	defer lock.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := lock.TryLockContext(ctx, time.Millisecond)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errBusy
	case errors.As(err, new(*os.PathError)):
		return err
	}
	// Any other error is that of a file system without locks.
	st := readState(root)
	change(st)
	return st.write()
}

// Used returns the space that the copies take.
func (s *Store) Used() (used int64) {
	for _, root := range s.Roots() {
		used += readHeader(root).used
	}
	return used
}

// Holds counts the copies of files at or in a real path.
func (s *Store) Holds(path string) (count int) {
	for _, root := range s.Roots() {
		for _, f := range readState(root).Files {
			if f.Copy != "" && files.Within(string(f.Path), path) {
				count++
			}
		}
	}
	return count
}

// Forget deletes those copies. The next step makes new ones of the files that are always watched.
func (s *Store) Forget(path string) (err error) {
	isMeant := func(f *file) bool { return files.Within(string(f.Path), path) }
	for _, root := range s.Roots() {
		if !slices.ContainsFunc(readState(root).Files, isMeant) {
			continue
		}
		err = errors.Join(err, update(root, longPatience, func(st *state) {
			st.Files = slices.DeleteFunc(st.Files, isMeant)
			st.digest = 0
		}))
	}
	return err
}

// ForgetAll deletes the store.
func (s *Store) ForgetAll() (err error) {
	for _, root := range s.Roots() {
		err = errors.Join(err, os.RemoveAll(root))
	}
	return err
}
