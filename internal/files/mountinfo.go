//go:build unix

package files

import (
	"path/filepath"
	"strconv"
	"strings"
)

// mountLine is one of Linux's mountinfo.
type mountLine struct {
	Mount
	id, parent string
	// It shows the folder root of a device at path.
	device, root, path string
}

const localTypes = " bcachefs btrfs devtmpfs erofs exfat ext2 ext3 ext4 f2fs jfs ntfs3 overlay ramfs rootfs squashfs " +
	"tmpfs vfat xfs zfs "

func parseMountLine(text string) (line mountLine, ok bool) {
	own, ofSystem, _ := strings.Cut(text, " - ")
	fields := strings.Split(own, " ")
	if len(fields) < 6 {
		return line, false
	}
	kind, _, _ := strings.Cut(ofSystem, " ")
	isLocal := strings.Contains(localTypes, " "+kind+" ")
	return mountLine{
		Mount: Mount{IsLocal: isLocal, IsReadOnly: strings.HasPrefix(fields[5], "ro")},
		id:    fields[0], parent: fields[1],
		device: fields[2], root: unescapeOctal(fields[3]), path: unescapeOctal(fields[4]),
	}, true
}

func unescapeOctal(text string) string {
	before, after, found := strings.Cut(text, `\`)
	if !found || len(after) < 3 {
		return text
	}
	code, _ := strconv.ParseUint(after[:3], 8, 8)
	return before + string([]byte{byte(code)}) + unescapeOctal(after[3:])
}

// mountTable has the lines by their ids, and says at which paths of each another is mounted.
type mountTable struct {
	lines map[string]mountLine
	taken map[[2]string]bool
}

func parseMountInfo(text string) Mounts {
	table := mountTable{lines: map[string]mountLine{}, taken: map[[2]string]bool{}}
	var inOrder []mountLine
	for text := range strings.Lines(text) {
		if line, ok := parseMountLine(text); ok {
			table.lines[line.id] = line
			table.taken[[2]string{line.parent, line.path}] = true
			inOrder = append(inOrder, line)
		}
	}
	all := Mounts{}
	for _, line := range inOrder {
		if !table.isCovered(line) && !table.showsWhatIsBelow(line) {
			all[line.path] = line.Mount
		}
	}
	return all
}

// isCovered is true of a mount that a later one, on a folder above it, has put out of reach.
func (t mountTable) isCovered(line mountLine) bool {
	for dir := filepath.Dir(line.path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if t.taken[[2]string{line.parent, dir}] {
			return true
		}
	}
	parent, isListed := t.lines[line.parent]
	return isListed && parent.id != line.id && t.isCovered(parent)
}

// showsWhatIsBelow is true of a name that is bound onto itself, as a sandbox does to make it read-only or writable.
func (t mountTable) showsWhatIsBelow(line mountLine) bool {
	parent, isListed := t.lines[line.parent]
	if !isListed || parent.id == line.id || parent.device != line.device {
		return false
	}
	return line.root == filepath.Join(parent.root, strings.TrimPrefix(line.path, parent.path))
}
