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

// NoteOf returns the file in which a terminal of that shell leaves its note. That is a list of records. A terminal's
// first shell writes one in place of all. A shell inside it appends one, if the startup files have changed since.
//
// A record has four fields, each ended by a NUL: the shell's folder, PATH before the startup files, PATH at
// the closing block, and PATH after the files. An inner shell leaves the third empty.
func NoteOf(state, shell string) string { return filepath.Join(state, "path."+shell) }

const fieldsOfRecord = 4

// Note is what the terminals of one shell have seen.
type Note struct{ records []record }

type record struct {
	// path is the person's whole PATH, and added are those of its folders that an agent is to get.
	path, added []string
}

// Read leaves out a record that is cut short or adds nothing. Without a file, the note is empty.
func Read(file, home string) Note {
	text, _ := files.Read(file)
	var note Note
	for rest := strings.Split(string(text), "\x00"); len(rest) > fieldsOfRecord; rest = rest[fieldsOfRecord:] {
		if r := recordOf(rest, home); len(r.added) > 0 {
			note.records = append(note.records, r)
		}
	}
	return note
}

func recordOf(fields []string, home string) record {
	opened := place{folder: fields[0], home: home}
	before := filepath.SplitList(fields[1])
	isInner := fields[2] == ""
	after := filepath.SplitList(fields[3])
	var r record
	for _, folder := range after {
		if slices.Contains(r.path, folder) {
			continue
		}
		r.path = append(r.path, folder)
		// A file may add a folder that was there already, to put it first.
		isAdded := count(after, folder) > count(before, folder)
		// In an inner shell, that may be a version which the person has chosen by hand.
		mayBeByHand := isInner && slices.Contains(before, folder)
		if isAdded && !mayBeByHand && isGeneral(folder, opened) {
			r.added = append(r.added, folder)
		}
	}
	return r
}

func count(path []string, folder string) (n int) {
	for _, other := range path {
		if other == folder {
			n++
		}
	}
	return n
}

// isGeneral is true of a folder that serves an agent in any project.
func isGeneral(folder string, opened place) bool {
	return filepath.IsAbs(folder) && !shimdir.Is(folder) && !opened.mayHaveChosen(folder)
}

// Fill returns path with the folders that it lacks. The first note that has any gives their places, and
// those of the others come last. The folders that path has keep their order.
func Fill(path []string, notes ...Note) []string {
	path = slices.Clone(path)
	isFirst := true
	for _, note := range notes {
		for _, r := range note.records {
			for _, folder := range r.added {
				if slices.Contains(path, folder) || !isFolder(folder) {
					continue
				}
				at := len(path)
				if isFirst {
					at = r.placeOf(folder, path)
				}
				path = slices.Insert(path, at, folder)
			}
		}
		isFirst = isFirst && len(note.records) == 0
	}
	return path
}

// placeOf returns the place in path that lies before every folder which the person has after this one.
func (r record) placeOf(folder string, path []string) int {
	followers := r.path[slices.Index(r.path, folder)+1:]
	if at := slices.IndexFunc(path, func(other string) bool { return slices.Contains(followers, other) }); at >= 0 {
		return at
	}
	return len(path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
