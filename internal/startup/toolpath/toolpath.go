// Package toolpath gives an agent the folders that a person's startup files put on PATH. An agent that was
// started from the desktop has not inherited those, and its shells read no rc file. Only running the files
// tells, and nobody but the person may do that. So their own terminal leaves a note.
package toolpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// NoteOf returns the file in which a terminal of that shell leaves its note. It has three fields, each
// ended by a NUL: the terminal's folder, and PATH before and after the startup files.
func NoteOf(state, shell string) string { return filepath.Join(state, "path."+shell) }

// Note is what one terminal has seen.
type Note struct {
	// path is the person's whole PATH, and added are those of its folders that an agent is to get.
	path, added []string
}

// Read returns an empty note if there is none, or if it is cut short.
func Read(file, home string) Note {
	text, _ := files.Read(file)
	fields := strings.Split(string(text), "\x00")
	if len(fields) != 4 {
		return Note{}
	}
	opened, before, after := fields[0], filepath.SplitList(fields[1]), filepath.SplitList(fields[2])
	var note Note
	for _, folder := range after {
		if slices.Contains(note.path, folder) {
			continue
		}
		note.path = append(note.path, folder)
		// A file may add a folder that was there already, to put it first.
		if count(after, folder) > count(before, folder) && isGeneral(folder, opened, home) {
			note.added = append(note.added, folder)
		}
	}
	return note
}

func count(path []string, folder string) (n int) {
	for _, other := range path {
		if other == folder {
			n++
		}
	}
	return n
}

// isGeneral is false of a folder that serves only the project in which the terminal was opened.
func isGeneral(folder, opened, home string) bool {
	switch {
	case !filepath.IsAbs(folder), shimdir.Is(folder):
		return false
	case files.Within(home, opened):
		return true
	}
	return !files.Within(folder, opened)
}

// Fill returns path with the folders that it lacks. The first note that has any gives their places, and
// those of the others come last. The folders that path has keep their order.
func Fill(path []string, notes ...Note) []string {
	path = slices.Clone(path)
	isFirst := true
	for _, note := range notes {
		for _, folder := range note.added {
			if slices.Contains(path, folder) || !isFolder(folder) {
				continue
			}
			at := len(path)
			if isFirst {
				at = note.placeOf(folder, path)
			}
			path = slices.Insert(path, at, folder)
		}
		isFirst = isFirst && len(note.added) == 0
	}
	return path
}

// placeOf returns the place in path that lies before every folder which the person has after this one.
func (n Note) placeOf(folder string, path []string) int {
	followers := n.path[slices.Index(n.path, folder)+1:]
	if at := slices.IndexFunc(path, func(other string) bool { return slices.Contains(followers, other) }); at >= 0 {
		return at
	}
	return len(path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
