package files

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// This file writes things back into a user's tree, for undo and for rewind.

// TempPrefix starts the name that a file has until it is whole.
const TempPrefix = ".agentsh-undo-"

// TempBeside returns such a name in the folder of target.
func TempBeside(target string) string {
	return filepath.Join(filepath.Dir(target), fmt.Sprintf("%s%016x", TempPrefix, rand.Uint64()))
}

// IsTemp reports whether TempBeside could have made a name.
func IsTemp(name string) bool {
	digits, isOurs := strings.CutPrefix(name, TempPrefix)
	return isOurs && len(digits) == 16 && strings.Trim(digits, "0123456789abcdef") == ""
}

// Replace gives the name target to the file or link that build makes under another name.
// So it never writes through a link, and nobody sees half a file.
func Replace(target string, build func(temp string) error) error {
	temp := TempBeside(target)
	defer os.Remove(temp)
	err := build(temp)
	if err == nil {
		err = os.Rename(temp, target)
	}
	if err != nil {
		return &Error{Path: target, Err: Cause(err)}
	}
	return nil
}

// ModeBits are the parts of a mode that are recorded and restored.
const ModeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// InheritOwner keeps root from taking over a user's files: path gets the owner of what it replaces, or else of its folder.
func InheritOwner(path, target string) {
	info, err := os.Lstat(target)
	if err != nil || path == target {
		info, err = os.Lstat(filepath.Dir(target))
	}
	if err == nil && !Owned(info) {
		CopyOwner(path, info)
	}
}

// RemoveTree deletes a folder, also past read-only ones in it. It gives up at the
// deadline, unless that is zero, and reports whether it has come to the end.
func RemoveTree(path string, deadline time.Time) (finished bool) {
	if os.Remove(path) == nil {
		return true
	}
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return true
	}
	_ = os.Chmod(path, 0o700)
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if !deadline.IsZero() && time.Now().After(deadline) || !RemoveTree(filepath.Join(path, entry.Name()), deadline) {
			return false
		}
	}
	_ = os.Remove(path)
	return true
}

// CopyAttributes gives path the owner, the time and the mode of another file.
func CopyAttributes(path string, from fs.FileInfo) error {
	CopyOwner(path, from)
	return errors.Join(os.Chtimes(path, time.Time{}, from.ModTime()), os.Chmod(path, from.Mode()))
}

// reserve is what should stay free of a file system: a twentieth, or 1 GB if that is less.
func reserve(total int64) int64 { return min(total/20, 1e9) }

// Room returns how much may be written to the file system of dir without making it
// short of space. One that is short already still has room for a little.
func Room(dir string) int64 {
	free, total, err := Space(dir)
	if err != nil {
		return math.MaxInt64
	}
	const little = 16 << 20
	return max(free-reserve(total), min(free/4, little))
}

// Shortfall returns how many bytes the file system of dir lacks of its reserve.
func Shortfall(dir string) int64 {
	free, total, err := Space(dir)
	if err != nil {
		return 0
	}
	return max(reserve(total)-free, 0)
}
