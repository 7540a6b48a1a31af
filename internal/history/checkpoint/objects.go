package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"sync/atomic"

	"github.com/agentsh/agentsh/internal/files"
)

const (
	blockSize = 4096
	// small is the size up to which a file is read whole.
	small = 1 << 20
)

func onDisk(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

func (sh shelf) object(h Hash) string { return sh.path("objects", h.String()) }

// objectWriter adds objects to a shelf. With no shelf it only works out their hashes.
type objectWriter struct {
	shelf shelf
	// added is the space that the new objects take.
	added atomic.Int64
}

// holds looks at the size too, so that an object which a crash has cut short is written again.
func (w *objectWriter) holds(h Hash, size int64) bool {
	if w.shelf == "" {
		return true
	}
	info, err := os.Lstat(w.shelf.object(h))
	return err == nil && info.Mode().IsRegular() && info.Size() == size
}

func (w *objectWriter) temp() string {
	return w.shelf.path("tmp", fmt.Sprintf("%016x", rand.Uint64()))
}

func (w *objectWriter) put(content []byte) (Hash, error) {
	h := Hash(sha256.Sum256(content))
	if w.holds(h, int64(len(content))) {
		return h, nil
	}
	temp := w.temp()
	err := os.WriteFile(temp, content, 0o600)
	if err == nil {
		err = os.Rename(temp, w.shelf.object(h))
	}
	if err != nil {
		_ = os.Remove(temp)
		return h, errNoRoom
	}
	w.added.Add(onDisk(int64(len(content))))
	return h, nil
}

// errNoRoom is any failure to write to the store.
var errNoRoom = errors.New("the checkpoints' store cannot be written; its disk may be full")

// putFile stores the content of the file or link at path, and returns its hash and size.
func (w *objectWriter) putFile(path string, e Entry) (Hash, int64, error) {
	if e.Kind == File && e.Size > small {
		return w.putLarge(path)
	}
	content, err := contentAt(path, e)
	if err != nil {
		return Hash{}, 0, err
	}
	h, err := w.put(content)
	return h, int64(len(content)), err
}

// contentAt reads no more than the size that a scan has seen.
func contentAt(path string, e Entry) ([]byte, error) {
	if e.Kind == Link {
		target, err := os.Readlink(path)
		return []byte(target), err
	}
	file, err := files.OpenQuietly(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, e.Size)
	n, err := io.ReadFull(file, content)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return content[:n], err
}

// putLarge takes the hash of its own copy, since the file may be changing.
func (w *objectWriter) putLarge(path string) (Hash, int64, error) {
	if w.shelf == "" {
		return hashOf(path)
	}
	temp := w.temp()
	defer os.Remove(temp)
	if err := files.Clone(path, temp); errors.Is(err, os.ErrPermission) || errors.Is(err, os.ErrNotExist) {
		return Hash{}, 0, err
	} else if err != nil {
		return Hash{}, 0, errNoRoom
	}
	h, size, err := hashOf(temp)
	if err != nil || w.holds(h, size) {
		return h, size, err
	}
	if os.Chmod(temp, 0o600) != nil || os.Rename(temp, w.shelf.object(h)) != nil {
		return h, size, errNoRoom
	}
	w.added.Add(onDisk(size))
	return h, size, nil
}

func hashOf(path string) (h Hash, size int64, err error) {
	file, err := files.OpenQuietly(path)
	if err != nil {
		return h, 0, err
	}
	defer file.Close()
	sum := sha256.New()
	size, err = io.Copy(sum, file)
	return Hash(sum.Sum(nil)), size, err
}

// ErrDamaged is the error for an object that is missing, or is not what its name says.
var ErrDamaged = errors.New("its record in the store is missing or damaged")

// find returns a sound copy of an object. A damaged one goes, with the indexes that vouch for it, so that it is recorded anew.
func find(shelves []shelf, h Hash) (string, error) {
	for _, sh := range shelves {
		got, _, err := hashOf(sh.object(h))
		if err == nil && got == h {
			return sh.object(h), nil
		}
		if err == nil {
			_ = os.Remove(sh.object(h))
		}
	}
	for _, sh := range shelves {
		sh.dropIndexes()
	}
	return "", ErrDamaged
}

func (sh shelf) dropIndexes() {
	for _, project := range sh.projects() {
		_ = os.Remove(sh.of(project, "index"))
	}
}

func (sh shelf) read(h Hash) ([]byte, error) {
	const largest = 1 << 30
	content, err := files.ReadUpTo(sh.object(h), largest)
	if err != nil || sha256.Sum256(content) != h {
		return nil, ErrDamaged
	}
	return content, nil
}
