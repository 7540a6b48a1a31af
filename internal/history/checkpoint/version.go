package checkpoint

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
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
	source, err := find(v.shelves, v.Object)
	if err != nil {
		return err
	}
	if v.Kind == Link {
		text, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return os.Symlink(string(text), temp)
	}
	if err := files.Clone(source, temp); err != nil {
		return err
	}
	if written, _, err := hashOf(temp); err != nil || written != v.Object {
		return errors.New("the disk has not taken what was written")
	}
	files.InheritOwner(temp, target)
	return errors.Join(os.Chtimes(temp, time.Time{}, time.Now()), os.Chmod(temp, v.Mode))
}
