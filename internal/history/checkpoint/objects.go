package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// This file adds content to a shelf. reading.go gets it out again.

const (
	blockSize = 4096
	// small is the size up to which a file is stored whole.
	small = 1 << 20
)

func onDisk(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

func (sh shelf) object(h Hash) string { return sh.path("objects", h.String()) }

// holds looks at the size too, so that an object which a crash has cut short is written again.
func (sh shelf) holds(h Hash, size int64) bool {
	if info, err := os.Lstat(sh.object(h)); err == nil && info.Mode().IsRegular() && info.Size() == size {
		return true
	}
	return size > small && sh.holdsPieces(h, size)
}

// objectWriter adds objects to a shelf. With no shelf it only works out their hashes.
type objectWriter struct {
	shelf shelf
	// deadline is zero where nobody waits.
	deadline time.Time
	// room is what content may still take of the disk.
	room atomic.Int64
	// unnoted is the space of the new objects that the shelf's usage lacks so far.
	unnoted atomic.Int64
	// leavesUncut: a large file has been stored whole, for upkeep to cut.
	leavesUncut atomic.Bool
	// isDurable: what it writes must outlast a power cut, since something older is deleted for it.
	isDurable bool
}

// errNoRoom is any failure to write to the store.
var errNoRoom = errors.New("the checkpoints' store cannot be written; its disk may be full")

func (w *objectWriter) temp() string {
	return w.shelf.path("tmp", fmt.Sprintf("%016x", rand.Uint64()))
}

// takeRoom reports whether so many more bytes may be written.
func (w *objectWriter) takeRoom(size int64) bool {
	// A few small files are let in whatever the disk, since sources are small.
	const tiny, overdraft = 16 << 10, 256 << 10
	if left := w.room.Add(-onDisk(size)); left >= 0 || (size <= tiny && left >= -overdraft) {
		return true
	}
	w.room.Add(onDisk(size))
	return false
}

// count notes space as it is taken, since the process may end at any moment.
func (w *objectWriter) count(size int64) {
	const worthALine = 8 << 20
	if w.unnoted.Add(onDisk(size)) >= worthALine {
		w.shelf.noteUse(w.unnoted.Swap(0))
	}
}

func (w *objectWriter) write(path string, content []byte) error {
	temp := w.temp()
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return errNoRoom
	}
	_, err = file.Write(content)
	if err == nil && w.isDurable {
		err = file.Sync()
	}
	if errors.Join(err, file.Close()) != nil || !place(temp, path, int64(len(content))) {
		_ = os.Remove(temp)
		return errNoRoom
	}
	w.count(int64(len(content)))
	return nil
}

// place gives a new file its name. On Windows that fails while another worker has just done the same.
func place(temp, path string, size int64) bool {
	if os.Rename(temp, path) == nil {
		return true
	}
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == size && os.Remove(temp) == nil
}

// put is for a listing, which is always let in: the log depends on it.
func (w *objectWriter) put(content []byte) (Hash, error) {
	h := Hash(sha256.Sum256(content))
	if w.shelf == "" || w.shelf.holds(h, int64(len(content))) {
		return h, nil
	}
	return h, w.write(w.shelf.object(h), content)
}

// putFile stores the content of the file or link at path, and returns its hash and size.
func (w *objectWriter) putFile(path string, e Entry) (Hash, int64, error) {
	if e.Kind == File && e.Size > small {
		return w.putLarge(path, e.Size)
	}
	content, err := contentAt(path, e)
	if err != nil {
		return Hash{}, 0, err
	}
	h, size := Hash(sha256.Sum256(content)), int64(len(content))
	switch {
	case w.shelf == "" || w.shelf.holds(h, size):
		return h, size, nil
	case !w.takeRoom(size):
		return h, size, errNoRoom
	}
	return h, size, w.write(w.shelf.object(h), content)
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
