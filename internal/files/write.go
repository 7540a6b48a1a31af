package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Write replaces the name path with a new file in one step, so that a reader
// sees all of the old content or all of the new.
func Write(path string, data []byte, mode fs.FileMode) error {
	return write(path, data, mode, nil, true)
}

// WriteCache is Write for a private file that can be made again. It does not wait for the disk.
func WriteCache(path string, data []byte) error { return write(path, data, 0o600, nil, false) }

// ReadCache refuses a file that someone else could have written.
func ReadCache(path string) ([]byte, error) {
	if err := Private(path, 0); err != nil {
		return nil, err
	}
	return Read(path)
}

// Link makes path a symbolic link to target, in one step. On Windows, where that
// takes a privilege, it makes a hard link, or else a copy.
func Link(target, path string) error {
	hard := runtime.GOOS == "windows"
	if now, _ := os.Readlink(path); now == target || hard && Same(target, path) {
		return nil
	}
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d", filepath.Base(path), os.Getpid()))
	_ = os.Remove(temp)
	var err error
	if !hard {
		err = os.Symlink(target, temp)
	} else if os.Link(target, temp) != nil {
		err = Clone(target, temp)
	}
	if err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// Rewrite is Write for a file that belongs to the user: it follows links, and
// keeps the mode, the owner and hard links. A new file and its folders get the usual modes.
func Rewrite(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return Write(path, data, 0o644)
	}
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	if err != nil {
		return err
	}
	// A new file would part this name from the file's others.
	if Links(old) > 1 {
		return overwrite(target, data)
	}
	return write(target, data, old.Mode().Perm(), old, true)
}

// overwrite changes a file in place, and never leaves it cut short. A copy beside it
// shows first that there is room, and stays if the file could not be made whole.
func overwrite(path string, data []byte) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return &Error{Path: path, Err: Cause(err)}
	}
	spare := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.agentsh-%d", filepath.Base(path), os.Getpid()))
	if err := Write(spare, old, 0o600); err != nil {
		return &Error{Path: path, Err: errors.Unwrap(err)}
	}
	if err = writeInPlace(path, data); err != nil && writeInPlace(path, old) != nil {
		return &Error{Path: path, Err: fmt.Errorf("%w; its earlier content is in %s", Cause(err), spare)}
	}
	if _ = os.Remove(spare); err != nil {
		return &Error{Path: path, Err: Cause(err)}
	}
	return nil
}

// writeInPlace cuts the file only after writing, so that its blocks stay its own meanwhile.
func writeInPlace(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = errors.Join(file.Truncate(int64(len(data))), file.Sync())
	}
	return cmp.Or(err, file.Close())
}

// Writable reports whether Rewrite may replace path. A file with no write bit
// counts as read-only for root too: that is how Nix marks what it manages.
func Writable(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		info, err := os.Stat(target)
		return err == nil && info.Mode()&0o222 != 0 && MayWrite(target) && MayWrite(filepath.Dir(target))
	}
	return MayWrite(ExistingParent(path))
}

// ExistingParent returns the nearest folder above path that exists.
func ExistingParent(path string) string {
	for {
		parent := filepath.Dir(path)
		if _, err := os.Stat(parent); err == nil || parent == path {
			return parent
		}
		path = parent
	}
}

func write(path string, data []byte, mode fs.FileMode, owner fs.FileInfo, durable bool) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return &Error{Path: path, Err: Cause(err)}
	}
	_, err = temp.Write(data)
	if owner != nil {
		CopyOwner(temp.Name(), owner)
	}
	if durable {
		err = errors.Join(err, temp.Sync())
	}
	if err = errors.Join(err, temp.Chmod(mode), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return &Error{Path: path, Err: Cause(err)}
	}
	return nil
}
