package checkpoint

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// Stored is a file or a link of a checkpoint, as package restore reads it.
type Stored struct {
	Entry
	shelves []shelf
}

// Stored returns that of an entry with content.
func (s *Store) Stored(e Entry) Stored { return Stored{e, s.shelves()} }

// Matches reports whether what stands at a path has this content and mode.
func (v Stored) Matches(path string, present fs.FileInfo) bool {
	if v.Kind == Link {
		target, err := os.Readlink(path)
		return err == nil && sha256.Sum256([]byte(target)) == v.Object
	}
	if !present.Mode().IsRegular() || present.Mode()&files.ModeBits != v.Mode || present.Size() != v.Size {
		return false
	}
	h, _, err := hashOf(path)
	return err == nil && h == v.Object
}

// Check reads the whole object.
func (v Stored) Check() error {
	_, err := find(v.shelves, v.Object)
	return err
}

// Build makes the file or the link, and checks it. It gets the present time, so that a build tool sees it as changed.
func (v Stored) Build(temp, target string) error {
	sh, err := find(v.shelves, v.Object)
	if err != nil {
		return err
	}
	if v.Kind == Link {
		text, err := sh.read(v.Object)
		if err != nil {
			return err
		}
		return os.Symlink(string(text), temp)
	}
	err = sh.extract(v.Object, temp)
	if errors.Is(err, syscall.ENOSPC) && os.Remove(temp) == nil && sh.giveAway(v.Object, temp) {
		err = nil
	}
	if err != nil {
		return err
	}
	if written, _, err := hashOf(temp); err != nil || written != v.Object {
		return errors.New("the disk has not taken what was written")
	}
	files.InheritOwner(temp, target)
	return errors.Join(os.Chtimes(temp, time.Time{}, time.Now()), os.Chmod(temp, v.Mode))
}

// extract makes a file with some content. It has holes where it can.
func (sh shelf) extract(h Hash, path string) error {
	if err := files.Clone(sh.object(h), path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	w := &files.HoleWriter{File: file}
	return errors.Join(sh.copyTo(w, h), w.Close())
}

// giveAway moves an object out of the store, which takes no room on a full disk. The next checkpoint records it anew.
func (sh shelf) giveAway(h Hash, path string) bool {
	sh.distrustIndexes()
	if os.Rename(sh.object(h), path) != nil {
		return false
	}
	_ = appendLine(sh.path("freed"), []byte(h.String()))
	return true
}
