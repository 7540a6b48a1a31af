package keep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// Watched is what an entry says of files that were seen to have changed, and not foreseen by a shim.
type Watched struct {
	// Began is the time of the step that has changed them, or zero if none is known to have.
	Began   time.Time `json:"began,omitzero"`
	Changes []Change  `json:"changes"`
}

// Change is that of one watched file. Unless it IsNew, the entry holds the version before.
type Change struct {
	Path  effect.Path `json:"path"`
	IsNew bool        `json:"new,omitempty"`
	// After tells the version that it has left from any other, and is empty for a deletion.
	After string `json:"after,omitempty"`
}

// IsNobodys reports whether the entry is for changes that no step is known to have made.
func (e *Entry) IsNobodys() bool { return e.Watched != nil && e.Watched.Began.IsZero() }

// Changes returns those of watched files, if the entry is for such.
func (e *Entry) Changes() []Change {
	if e.Watched == nil {
		return nil
	}
	return e.Watched.Changes
}

// Letter is A, D or M, as in git status.
func (c Change) Letter() string {
	switch {
	case c.IsNew:
		return "A"
	case c.After == "":
		return "D"
	}
	return "M"
}

// PlaceOfResult returns where the entry would have the version that its change of a path has left, or "".
// With that, the change can be taken out of a still later version.
func (e *Entry) PlaceOfResult(path string) string {
	at := slices.IndexFunc(e.Changes(), func(c Change) bool { return string(c.Path) == path })
	if at < 0 {
		return ""
	}
	return filepath.Join(e.folder, fmt.Sprint("after", at))
}

// KeepWatched saves the record e, at its own Time. earlier has a copy of the earlier version of each of its Paths.
// Of the paths in results, the present version is kept too.
func (s *Store) KeepWatched(e Entry, earlier, results []string) error {
	at := e.Time
	if err := s.begin(&e); err != nil {
		return err
	}
	e.Time = at
	var manifest bytes.Buffer
	var used int64
	var failure error
	for i, from := range earlier {
		size, blocks, err := linkTree(from, e.copyOf(i))
		e.Bytes += size
		used += blocks
		failure = cmp.Or(failure, err)
		if info, err := os.Lstat(e.copyOf(i)); err == nil {
			f := factOf(info)
			if f.size >= 0 {
				f.sum = checksum(e.copyOf(i), f.size)
			}
			f.write(&manifest, string(e.Paths[i]))
		}
	}
	for _, path := range results {
		if CopyAside(path, e.PlaceOfResult(path)) == nil {
			used += blockSize + sizeOf(e.PlaceOfResult(path))
		}
	}
	failure = errors.Join(failure, os.WriteFile(filepath.Join(e.folder, manifestName), manifest.Bytes(), 0o600))
	if failure != nil {
		files.RemoveTree(e.folder, time.Time{})
		return failure
	}
	return s.finish(&e, used)
}

func sizeOf(path string) int64 {
	if info, err := os.Lstat(path); err == nil {
		return info.Size()
	}
	return 0
}

// Since returns the entries that hold something and are later than a time, newest first.
func (s *Store) Since(at time.Time) (list []*Entry) {
	for _, slot := range slotsIn(s.Roots()...) {
		if !slot.time.After(at) {
			break
		}
		if e, err := slot.read(); err == nil && e.Outcome == Kept {
			list = append(list, e)
		}
	}
	return list
}

// PlaceOf returns where the entry would have its copy of a path, or "".
func (e *Entry) PlaceOf(path string) string { return e.copies().of(path) }

// AreAlike reports whether two files or links are there, and have the same mode and content.
func AreAlike(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && identical(a, b, infoA, infoB)
}

// CopyAside makes to, which must not exist, a copy of a file or a link.
func CopyAside(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	return new(copier).copy(from, to, info)
}

// WorthWatching leaves out the real paths that a shim would not keep either: scratch files, caches and the like.
func (s *Store) WorthWatching(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	k := newSkipper(s)
	state := places.Real("", s.Dirs.State)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		isScratch := k.inAny(path, k.temps) && !files.Within(path, k.home)
		return isScratch || files.Within(path, state) || k.inSkipped(filepath.Dir(path))
	})
}
