package checkpoint

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// Stored is a file or a link of a checkpoint, as package restore reads it.
type Stored struct {
	Entry
	shelves []shelf
	// composed, if not nil, is the content, which no shelf has.
	composed []byte
}

// Stored returns that of an entry with content.
func (s *Store) Stored(e Entry) Stored { return Stored{e, s.shelves(), s.composed[e.Object]} }

// Compose returns the entry of a file whose content only this process knows.
func (s *Store) Compose(content []byte, mode fs.FileMode) Entry {
	e := Entry{Kind: File, Mode: mode, Size: int64(len(content)), Object: sha256.Sum256(content)}
	if s.composed == nil {
		s.composed = map[Hash][]byte{}
	}
	s.composed[e.Object] = append([]byte{}, content...)
	return e
}

// IsComposed reports whether Compose has made the entry.
func (s *Store) IsComposed(e Entry) bool { return s.composed[e.Object] != nil }

// Capture makes sure that a version can be restored which may only be in the present files.
func (s *Store) Capture(tree Tree, path string, e Entry) error {
	if slices.ContainsFunc(s.shelves(), func(sh shelf) bool { return sh.holds(e.Object, e.Size) }) {
		return nil
	}
	content, err := tree.Content(path, e)
	if err == nil {
		s.Compose(content, e.Mode)
	}
	return err
}

// Text returns the content of a plain file that is no larger than most.
func (v Stored) Text(most int64) ([]byte, error) {
	if v.Kind != File || v.Size > most {
		return nil, fs.ErrInvalid
	}
	if v.composed != nil {
		return v.composed, nil
	}
	sh, err := find(v.shelves, v.Object)
	if err != nil {
		return nil, err
	}
	return sh.read(v.Object)
}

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
	if v.composed != nil {
		return nil
	}
	_, err := find(v.shelves, v.Object)
	return err
}

// Build makes the file or the link, and checks it. It gets the present time, so that a build tool sees it as changed.
func (v Stored) Build(temp, target string) error {
	if err := v.create(temp); err != nil || v.Kind == Link {
		return err
	}
	if written, _, err := hashOf(temp); err != nil || written != v.Object {
		return errors.New("the disk has not taken what was written")
	}
	files.InheritOwner(temp, target)
	return errors.Join(os.Chtimes(temp, time.Time{}, time.Now()), os.Chmod(temp, v.Mode))
}

func (v Stored) create(path string) error {
	if v.Kind == File && v.composed != nil {
		return os.WriteFile(path, v.composed, 0o600)
	}
	if len(v.shelves) == 0 {
		return ErrDamaged
	}
	// Build checks what was written, so one shelf needs no reading first.
	sh := v.shelves[0]
	var err error
	if len(v.shelves) > 1 {
		if sh, err = find(v.shelves, v.Object); err != nil {
			return err
		}
	}
	if v.Kind == Link {
		text, err := sh.read(v.Object)
		if err != nil {
			return err
		}
		return os.Symlink(string(text), path)
	}
	err = sh.extract(v.Object, path)
	if errors.Is(err, syscall.ENOSPC) && os.Remove(path) == nil && sh.giveAway(v.Object, path) {
		return nil
	}
	return err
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
