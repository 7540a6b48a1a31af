package gitcmd

import (
	"strings"
	"time"
)

// Tracked is the paths in an index, as git lists them: in the order of their bytes, each ending in NUL.
// It is searched as it is, since splitting it would take longer than the few look-ups that it gets.
type Tracked string

// AskTracked returns those of the work tree at root.
func AskTracked(root string, deadline time.Time) (Tracked, error) {
	list, err := AskInert(root, deadline, "ls-files", "-z")
	return Tracked(list), err
}

// Has reports whether a path, from the root and with slashes, is tracked.
func (t Tracked) Has(path string) bool { return t.hasPrefix(path + "\x00") }

// Reaches reports whether a path is tracked, or is a folder with something tracked in it.
func (t Tracked) Reaches(path string) bool { return t.Has(path) || t.hasPrefix(path+"/") }

func (t Tracked) hasPrefix(prefix string) bool {
	for rest := string(t); rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], 0) + 1
		middle, after, _ := strings.Cut(rest[start:], "\x00")
		switch {
		case strings.HasPrefix(rest[start:], prefix):
			return true
		case middle < prefix:
			rest = after
		default:
			rest = rest[:start]
		}
	}
	return false
}
