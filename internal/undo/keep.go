package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/names"
)

// Item is a file, a link or a folder that is about to be lost.
type Item struct {
	Path string // a real path, but for its last element
	// InPlace: the content may be overwritten, so a hard link would not keep it.
	InPlace bool
	// Alone: of a folder, only the folder itself goes.
	Alone bool
}

// Loss is what a command is about to destroy.
type Loss struct {
	Items []Item
	Git   []Repository
	// Err, if not nil, is why there may be more.
	Err error
}

// Add appends another loss.
func (l *Loss) Add(more Loss) {
	l.Items, l.Git, l.Err = append(l.Items, more.Items...), append(l.Git, more.Git...), cmp.Or(l.Err, more.Err)
}

// noticeable is how much may stay on disk without a word: the agent may be deleting to make room.
const noticeable = 100e6

// Keep saves a loss under the record e, and returns a line for stderr, or "". It
// cannot fail: what is not kept is logged as such, and the command runs all the same.
func (s *Store) Keep(e Entry, loss Loss) (notice string) {
	if !s.Enabled {
		return ""
	}
	k := &keeper{store: s, entry: e, skip: newSkipper(s)}
	k.failure = loss.Err
	k.keep(loss)
	if k.entry.Outcome == Kept {
		s.pruneIfDue(filepath.Dir(k.entry.folder))
	}
	switch {
	case k.failure != nil:
		e.Outcome, e.Why, e.Paths = NotKept, names.Show(k.failure.Error()), k.missed
		_ = s.Note(&e)
		what := "what this command destroys"
		if len(k.missed) > 0 {
			what = names.Some("path", e.AllPaths())
		}
		return fmt.Sprintf("%s could not be kept for undo: %s", what, e.Why)
	case k.entry.Bytes > noticeable:
		return fmt.Sprintf("%s stay on disk for `agentsh undo`; the user can free them with `agentsh undo --forget %s`", names.Size(k.entry.Bytes), k.entry.ID)
	}
	return ""
}

// keeper builds one entry.
type keeper struct {
	store *Store
	entry Entry
	skip  *skipper // nil keeps everything
	used  int64
	copier
	// missed are the paths that could not be kept, and failure the first reason.
	missed  []Path
	failure error
}

var errTooLarge = errors.New("it is larger than max_size under [undo]")

func (k *keeper) miss(path string, err error) {
	const mostListed = 1000
	if k.failure = cmp.Or(k.failure, files.Cause(err)); len(k.missed) < mostListed {
		k.missed = append(k.missed, Path(path))
	}
}

func (k *keeper) keep(loss Loss) {
	e := &k.entry
	var beginErr error
	// Most commands lose nothing, and get no entry.
	next := func(name string) (string, error) {
		if e.folder == "" && beginErr == nil {
			beginErr = k.store.begin(e)
		}
		return filepath.Join(e.folder, name), beginErr
	}
	for _, item := range k.skip.worthKeeping(loss.Items) {
		info, err := os.Lstat(item.Path)
		if err != nil || !keepable(info) {
			continue
		}
		bytes, used := e.Bytes, k.used
		to, err := next(strconv.Itoa(len(e.Paths)))
		if err == nil {
			err = k.tree(item, to, info)
		}
		if err != nil {
			removeTree(to)
			e.Bytes, k.used, k.copier = bytes, used, copier{}
			k.miss(item.Path, err)
			continue
		}
		e.Paths = append(e.Paths, Path(item.Path))
	}
	for _, r := range loss.Git {
		to, err := next(fmt.Sprint("git", len(e.Git)))
		if err == nil {
			err = k.pack(r, to)
		}
		if err != nil {
			_ = os.Remove(to)
			k.miss(string(r.Dir), err)
			continue
		}
		e.Git = append(e.Git, r)
	}
	switch {
	case e.folder == "" || beginErr != nil:
	case len(e.Paths)+len(e.Git) == 0:
		removeTree(e.folder)
	default:
		e.Outcome = Kept
		if err := k.store.finish(e, k.used); err != nil {
			e.Outcome, k.missed, k.failure = "", append(k.missed, e.Paths...), cmp.Or(k.failure, err)
		}
	}
}

// keepable leaves out sockets and devices, which hold nothing.
func keepable(info fs.FileInfo) bool { return info.Mode()&(fs.ModeSocket|fs.ModeDevice) == 0 }

func (k *keeper) count(bytes int64) error {
	k.entry.Bytes += bytes
	if k.used += (bytes + blockSize - 1) / blockSize * blockSize; k.entry.Bytes > k.store.MaxSize {
		return errTooLarge
	}
	return nil
}

// tree mirrors an item. A file in it that cannot be read is missed alone.
func (k *keeper) tree(item Item, to string, info fs.FileInfo) error {
	if !info.IsDir() {
		return k.file(item, to, info)
	}
	k.used += blockSize
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	if !item.Alone {
		if err := k.children(item, to); err != nil {
			return err
		}
	}
	return restoreAttributes(to, info)
}

func (k *keeper) children(item Item, to string) error {
	dir, err := os.Open(item.Path)
	if err != nil {
		return err
	}
	defer dir.Close()
	for {
		// In batches, so that a huge folder takes little memory.
		batch, err := dir.Readdir(1024)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, info := range batch {
			child := Item{Path: filepath.Join(item.Path, info.Name()), InPlace: item.InPlace}
			if !keepable(info) || k.skip.matches(child.Path, info.IsDir()) {
				continue
			}
			if err := k.tree(child, filepath.Join(to, info.Name()), info); errors.Is(err, fs.ErrPermission) {
				k.miss(child.Path, err)
			} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
}

func (k *keeper) file(item Item, to string, info fs.FileInfo) error {
	if err := k.count(info.Size()); err != nil {
		return err
	}
	// A file with other names could still be changed through those.
	if info.Mode().Type() != fs.ModeSymlink && !item.InPlace && files.Links(info) == 1 && os.Link(item.Path, to) == nil {
		return nil
	}
	if info.Size() > blockSize && shortOfSpace(k.entry.folder, info.Size()) {
		return errors.New("the disk is too full for a copy")
	}
	defer k.remember(to, info)
	return k.copy(item.Path, to, info)
}
