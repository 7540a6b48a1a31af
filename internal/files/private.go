package files

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
)

// Private returns nil if path is of that kind, and only this user can write it.
func Private(path string, kind fs.FileMode) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.Mode().Type() != kind:
		err = errors.New("is not the kind of file that agentsh put there")
	case !Owned(info):
		err = errors.New("belongs to another user")
	case openToOthers(info, 0o022):
		err = errors.New("can be written by other users")
	default:
		return nil
	}
	return &Error{Path: path, Err: Cause(err)}
}

// MakePrivate creates a folder for the user alone.
func MakePrivate(dir string) error {
	if dir == "" {
		return errors.New("there is no state folder, because HOME is not set")
	}
	// Under `sudo -E`, root would leave folders that their owner cannot use.
	parent := ExistingParent(dir)
	if info, err := os.Stat(parent); err == nil && !Owned(info) && info.Mode()&fs.ModeSticky == 0 {
		return fmt.Errorf("%s belongs to another user", parent)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && Owned(info) && openToOthers(info, 0o077) {
		_ = os.Chmod(dir, 0o700)
	}
	return Private(dir, fs.ModeDir)
}

// Spare is the folder in temp that stands in for the state folder of this home, if that cannot be written.
func Spare(temp, home string) string {
	sum := fnv.New32a()
	sum.Write([]byte(home))
	return filepath.Join(temp, fmt.Sprintf("agentsh-%d-%08x", os.Geteuid(), sum.Sum32()), "agentsh")
}

// MakeSpare creates that folder. Another user may have taken its name first.
func MakeSpare(temp, home string) (string, error) {
	dir := Spare(temp, home)
	if _, err := os.Readlink(filepath.Dir(dir)); err == nil {
		return "", fmt.Errorf("%s is a link", filepath.Dir(dir))
	}
	if err := MakePrivate(filepath.Dir(dir)); err != nil {
		return "", err
	}
	return dir, MakePrivate(dir)
}
