package checkpoint

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// Recording starts no git, which may be missing, and may run what a repository names.
// It reads git's files for two hints, and does without them where it cannot.

// Head returns the commit that a project has checked out, or "".
func (s *Store) Head(project Project) string { return headOf(project.Path) }

// Tracked returns a test of whether git's index has a path of the project.
func (s *Store) Tracked(project Project) func(path string) bool { return TrackedIn(project.Path) }

func headOf(project string) string {
	line := func(dir, name string) string {
		return strings.TrimSpace(string(files.Head(filepath.Join(dir, name), 1024)))
	}
	head := line(places.GitDir(project), "HEAD")
	if ref, isBranch := strings.CutPrefix(head, "ref: "); isBranch {
		shared := places.SharedHistory(project)
		if head = line(shared, ref); head == "" {
			packed, _ := files.Read(filepath.Join(shared, "packed-refs"))
			before, _, found := bytes.Cut(packed, []byte(" "+ref+"\n"))
			if found {
				head = string(before[bytes.LastIndexByte(before, '\n')+1:])
			}
		}
	}
	if strings.Trim(head, "0123456789abcdef") != "" {
		return ""
	}
	return head
}

// tracked is what git's index says of a file.
type tracked struct{ changedSecond, size uint32 }

func (t tracked) matches(n *node) bool { return t == tracked{uint32(n.changed / 1e9), uint32(n.Size)} }

// trackedFiles reads git's index, of version 2, 3 or 4, as far as that goes. Linking go-git for it would slow every shell.
func trackedFiles(project string) map[string]tracked {
	const largest, header, sizeAt, flagsAt, extended = 64 << 20, 12, 36, 60, 0x4000
	data, _ := files.ReadUpTo(filepath.Join(places.GitDir(project), "index"), largest)
	if len(data) < header || string(data[:4]) != "DIRC" {
		return nil
	}
	number := binary.BigEndian.Uint32
	version, count, list, name := number(data[4:]), int(number(data[8:])), map[string]tracked{}, ""
	for data = data[header:]; count > 0 && len(data) > flagsAt+8; count-- {
		start, shared := flagsAt+2, ""
		if binary.BigEndian.Uint16(data[flagsAt:])&extended != 0 {
			start += 2
		}
		if version == 4 {
			// The name starts as the last one did, but for so many bytes.
			dropped := int(data[start] & 0x7f)
			if data[start] >= 0x80 {
				start++
				dropped = (dropped+1)<<7 | int(data[start]&0x7f)
			}
			start, shared = start+1, name[:max(len(name)-dropped, 0)]
		}
		own, _, _ := bytes.Cut(data[start:], []byte{0})
		name = shared + string(own)
		list[name] = tracked{number(data), number(data[sizeAt:])}
		end := start + len(own) + 1
		if version != 4 {
			end = (end + 7) / 8 * 8
		}
		data = data[min(end, len(data)):]
	}
	return list
}

// TrackedIn is Tracked for a folder.
func TrackedIn(project string) func(path string) bool {
	list := trackedFiles(project)
	return func(path string) bool {
		_, has := list[path]
		return has
	}
}
