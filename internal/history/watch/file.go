package watch

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
)

// file is a watched path, as it was when it was last seen.
type file struct {
	// Path is real, but for its last element.
	Path     effect.Path `json:"path"`
	IsAlways bool        `json:"always,omitempty"`
	// Stamp is 0 if there was no file.
	Stamp uint64 `json:"stamp,omitempty"`
	// IsFresh: it had only just been written, so it may have changed again and kept its stamp.
	IsFresh bool      `json:"fresh,omitempty"`
	Since   time.Time `json:"since"`
	// Copy is the name of that in the store, and Used its space. WhyNot says why a file has none.
	Copy   string `json:"copy,omitempty"`
	Used   int64  `json:"used,omitempty"`
	WhyNot string `json:"whyNot,omitempty"`
}

// LargestFile bounds what a command waits for.
const LargestFile = 32 << 20

const (
	whyCredential = "it may be a key or a credential, and the line was not known to write it"
	whyTooLarge   = "it is too large to copy before each command that names it"
	whyLate       = "there was no time to copy it before the command started"
	whyFailed     = "it could not be copied"
)

// stampOf takes a folder, a device or the like for no file.
func stampOf(status checkpoint.Status) uint64 {
	if status.Kind != checkpoint.File && status.Kind != checkpoint.Link {
		return 0
	}
	return max(status.Stamp, 1)
}

// isFresh allows for the tick of the file system's clock.
func isFresh(status checkpoint.Status) bool {
	tick := 20 * time.Millisecond
	if status.Changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return time.Since(status.Changed).Abs() < tick
}

func (f *file) copyIn(root string) string { return filepath.Join(root, filepath.Base(f.Copy)) }

// hasChanged is false of a file that has only been touched, or written again as it was.
func (f *file) hasChanged(root string, now checkpoint.Status) bool {
	switch {
	case now.Kind == checkpoint.Unreadable, now.Kind == checkpoint.Placeholder:
		return false // nothing is known of it
	case f.Copy == "", stampOf(now) == f.Stamp && !f.IsFresh:
		return stampOf(now) != f.Stamp
	}
	return !keep.AreAlike(f.copyIn(root), string(f.Path))
}

// Version returns what tells the file or link at a path from its other versions, or "" if there is none.
func Version(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil, info.IsDir():
		return ""
	case !info.Mode().IsRegular():
		target, _ := os.Readlink(path)
		return "link " + checkpoint.KeyOf(target)
	case info.Size() > LargestFile:
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	hash, _ := checkpoint.HashOf(path)
	return hash.String()
}

// RealPaths returns what a write to an absolute path may change: that name, and where it leads if it is a link.
func RealPaths(path string) (paths []string) {
	const mostLinks = 8
	for range mostLinks {
		// Cleaning the path first would take the ".." after a link the wrong way.
		dir, name := filepath.Split(path)
		real := places.Real("", dir)
		if real == "" {
			real = places.RealAsFarAsItExists(dir)
		}
		path = filepath.Join(real, name)
		paths = append(paths, path)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = real + string(filepath.Separator) + target
		}
	}
	return paths
}

// digest changes with any of the files that are always watched, and with the settings. It is never 0.
func (s *Store) digest() uint64 {
	text := []byte(strings.Join(s.Entries.Skip, "\x00"))
	for _, path := range s.Always {
		status := checkpoint.StatusOf(path)
		text = binary.LittleEndian.AppendUint64(append(text, path...), status.Stamp)
		if status.Kind == checkpoint.Link {
			text = binary.LittleEndian.AppendUint64(text, checkpoint.StatusOf(places.Real("", path)).Stamp)
		}
	}
	sum := fnv.New64a()
	sum.Write(text)
	return max(sum.Sum64(), 1)
}
