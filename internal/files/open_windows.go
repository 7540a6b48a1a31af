package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// OpenShared opens a file or a folder for reading, so that others can still rename or delete it. os.Open does not.
func OpenShared(path string) (*os.File, error) {
	return OpenSharing(path, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE)
}

// OpenSharing opens a file or a folder for reading, with a mode of sharing.
func OpenSharing(path string, share uint32) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(ofAnyLength(path))
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	const alsoFolders = windows.FILE_FLAG_BACKUP_SEMANTICS
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, alsoFolders, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// These start a path that is not limited to 260 characters.
const (
	longPrefix        = `\\?\`
	longPrefixOfShare = `\\?\UNC\`
)

func ofAnyLength(path string) string {
	const surelyShort = 240
	if len(path) < surelyShort || !filepath.IsAbs(path) || strings.HasPrefix(path, longPrefix) {
		return path
	}
	if rest, isOfShare := strings.CutPrefix(filepath.Clean(path), `\\`); isOfShare {
		return longPrefixOfShare + rest
	}
	return longPrefix + filepath.Clean(path)
}

// RealPath resolves every link of a path. Below a junction EvalSymlinks fails, and Windows itself is asked.
func RealPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil && !isJunction(resolved) {
		return resolved, nil
	}
	if final := finalPath(path); final != "" {
		return final, nil
	}
	return resolved, err
}

func isJunction(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeIrregular != 0
}

func finalPath(path string) string {
	file, err := OpenShared(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	_, err = windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], uint32(len(buffer)), 0)
	if err != nil {
		return ""
	}
	final := windows.UTF16ToString(buffer)
	if rest, isOfShare := strings.CutPrefix(final, longPrefixOfShare); isOfShare {
		return `\\` + rest
	}
	return strings.TrimPrefix(final, longPrefix)
}
