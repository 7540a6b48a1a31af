package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// A large file is stored in the first of these ways that works:
//
//  1. as a clone, where the file system can share its blocks
//  2. in pieces, if there is time to compress those that are new
//  3. as a plain copy, which is five times as quick. Upkeep cuts that into pieces later.

func (w *objectWriter) putLarge(path string, size int64) (Hash, int64, error) {
	if w.shelf == "" {
		return hashOf(path)
	}
	earlier := w.shelf.versionsOf(path)
	h, size, err := w.putLargeSomehow(path, size, earlier)
	if err == nil {
		w.shelf.noteVersion(path, h, earlier)
	}
	return h, size, err
}

func (w *objectWriter) putLargeSomehow(path string, size int64, earlier []Hash) (Hash, int64, error) {
	temp := w.temp()
	defer os.Remove(temp)
	if files.ShareBlocks(path, temp) {
		return w.putCopy(temp, earlier)
	}
	cuts, mostNew := w.shelf.cutsOf(earlier), w.timeToCompress()
	hasRoomForCopy := size <= w.room.Load()
	if !hasRoomForCopy {
		mostNew = math.MaxInt64
	}
	if len(cuts) > 0 || size <= mostNew {
		h, read, err := w.putPieces(path, size, cuts, mostNew)
		if !errors.Is(err, errTooMuchIsNew) {
			return h, read, err
		}
	}
	if !w.takeRoom(size) {
		return Hash{}, 0, errNoRoom
	}
	w.leavesUncut.Store(true)
	// The copy counts from now on. If this process ends meanwhile, upkeep deletes it.
	w.shelf.noteUse(size)
	w.shelf.askForPruning()
	switch err := files.Clone(path, temp); {
	case errors.Is(err, os.ErrPermission), errors.Is(err, os.ErrNotExist):
		return Hash{}, 0, err
	case err != nil:
		return Hash{}, 0, errNoRoom
	}
	defer w.shelf.noteUse(-size)
	return w.putCopy(temp, nil)
}

// timeToCompress returns how many new bytes can surely be cut and compressed before the deadline.
func (w *objectWriter) timeToCompress() int64 {
	const bytesASecond = 60e6 // half of what an idle core does
	if w.deadline.IsZero() {
		return math.MaxInt64
	}
	return int64(time.Until(w.deadline).Seconds() * bytesASecond)
}

// putCopy takes the hash of its own copy, since the file may be changing.
func (w *objectWriter) putCopy(temp string, earlier []Hash) (Hash, int64, error) {
	h, size, err := hashOf(temp)
	if err != nil || w.shelf.holds(h, size) {
		return h, size, err
	}
	if os.Chmod(temp, 0o600) != nil || !place(temp, w.shelf.object(h), size) {
		return h, size, errNoRoom
	}
	var tally files.Tally
	for _, other := range earlier[:min(len(earlier), 1)] {
		tally.Add(w.shelf.object(other))
	}
	taken, isShared := tally.Add(w.shelf.object(h))
	w.count(taken)
	if !isShared {
		w.leavesUncut.Store(true)
		w.shelf.askForPruning()
	}
	return h, size, nil
}

// The last few versions of a large file's path are noted, as a hint where to cut the next.

func (sh shelf) hint(path string) string { return sh.path("hints", KeyOf(path)) }

// versionsOf returns them newest first.
func (sh shelf) versionsOf(path string) (list []Hash) {
	text, _ := files.Read(sh.hint(path))
	return hashesIn(text)
}

func hashesIn(text []byte) (list []Hash) {
	for field := range bytes.FieldsSeq(text) {
		if h := (Hash{}); h.UnmarshalText(field) == nil {
			list = append(list, h)
		}
	}
	return list
}

func (sh shelf) noteVersion(path string, h Hash, earlier []Hash) {
	const most = 16
	text := fmt.Appendln(nil, h)
	for _, other := range earlier[:min(len(earlier), most)] {
		text = fmt.Appendln(text, other)
	}
	_ = os.Mkdir(sh.path("hints"), 0o700)
	_ = files.WriteCache(sh.hint(path), text)
}

// cutCopies turns each large object into pieces, but for a clone that still shares blocks.
func (s *Store) cutCopies(sh shelf) {
	defer sh.share()()
	for _, folder := range contentFolders {
		_ = os.Mkdir(sh.path(folder), 0o700)
	}
	var copies []fs.FileInfo
	_ = sh.eachFile("objects", func(_ Hash, info fs.FileInfo) {
		if info.Size() > small {
			copies = append(copies, info)
		}
	})
	slices.SortFunc(copies, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	var last []Hash
	for _, info := range copies {
		path := sh.path("objects", info.Name())
		if _, isShared := new(files.Tally).Add(path); isShared {
			continue
		}
		// The system has had time to put an older copy on the disk.
		w := &objectWriter{shelf: sh, isDurable: time.Since(info.ModTime()) > time.Minute}
		w.room.Store(files.Room(string(sh)))
		h, _, err := w.putPieces(path, info.Size(), sh.cutsOf(last), math.MaxInt64)
		if err == nil && h.String() == info.Name() && os.Remove(path) == nil {
			w.count(-files.Blocks(info))
			last = []Hash{h}
		}
		sh.noteUse(w.unnoted.Swap(0))
	}
}
