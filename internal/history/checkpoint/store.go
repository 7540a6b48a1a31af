// Package checkpoint records a project's files and git's state, before and after each of an agent's steps.
//
//	a step begins or ends: scan the project -> store what changed -> add a line to its log
//
// The store is the folder checkpoints/v1 in the state folder, 1 being the format:
//
//	objects/HASH         the content of a file or a link, or the listing of a folder, by its SHA-256
//	lists/HASH           in place of that, for a large file: its pieces, a line each
//	pieces/HASH          such a piece, compressed with gzip
//	freed                the hashes of the versions that have been deleted to make room
//	projects/KEY/root    the project's path
//	projects/KEY/was     its earlier paths, and KEY/repository that of a linked worktree's repository
//	projects/KEY/steps   a Step a line, as JSON, oldest first
//	projects/KEY/index   what the last scan saw; only a cache
//	projects/KEY/git*    what git last said; only a cache
//
// Each file is renamed into place or appended to, and a step is written last. So commands
// can record at once, and a kill loses nothing. Only pruning needs the store to itself.
package checkpoint

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// Store is one user's checkpoints.
type Store struct {
	// Undo has the limits, which checkpoints share with undo's entries.
	config.Undo
	Dirs places.Dirs

	// composed has the content of versions that only this process knows, such as a merge's.
	composed map[Hash][]byte
	listings map[Hash][]Entry
	finding  sync.Mutex
	found    []shelf
}

var inState = filepath.Join("checkpoints", "v1")

// shelf is a folder that holds a store: the one in the state folder, or a stand-in for it.
type shelf string

// shelves looks for them once, unless a new one is made.
func (s *Store) shelves() []shelf {
	s.finding.Lock()
	defer s.finding.Unlock()
	if len(s.found) == 0 {
		roots, _ := s.Dirs.Stores(inState)
		for _, root := range roots {
			s.found = append(s.found, shelf(root))
		}
	}
	return s.found
}

// Problem returns why the store cannot be used, or nil.
func (s *Store) Problem() error {
	_, problem := s.Dirs.Stores(inState)
	return problem
}

// Folders returns those that hold the store.
func (s *Store) Folders() (list []string) {
	for _, sh := range s.shelves() {
		list = append(list, string(sh))
	}
	return list
}

// WriteProblem returns why the next checkpoint cannot be written into the store, or nil.
func (s *Store) WriteProblem() error {
	err := s.Dirs.WriteInStore(inState, func(root string) error {
		if !files.MayWrite(root) {
			return fs.ErrPermission
		}
		return nil
	})
	for _, sh := range s.shelves() {
		switch {
		case !files.MayWrite(string(sh)):
		case !files.MayWrite(string(s.ownShelf())):
			return cmp.Or(sh.tryWriting(), ErrOnlyStandIn)
		default:
			return sh.tryWriting()
		}
	}
	return err
}

// ErrOnlyStandIn is the WriteProblem of a store whose checkpoints go to the temporary directory instead.
var ErrOnlyStandIn = errors.New("checkpoints go to the temporary directory, which the system may empty")

func (sh shelf) tryWriting() error {
	dirs := []string{sh.path("objects"), sh.path("lists"), sh.path("pieces"), sh.path("tmp"), sh.path("projects")}
	for _, project := range sh.projects() {
		dirs = append(dirs, sh.of(project, ""), sh.of(project, "steps"))
	}
	for _, dir := range dirs {
		if files.Exists(dir) && !files.MayWrite(dir) {
			return &files.Error{Path: dir, Err: fs.ErrPermission}
		}
	}
	// Only writing shows a disk that is full.
	probe := sh.path("probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, blockSize), 0o600)
}

func (sh shelf) path(names ...string) string {
	return filepath.Join(append([]string{string(sh)}, names...)...)
}

// of returns one of a project's own files.
func (sh shelf) of(project Project, name string) string {
	return sh.path("projects", project.Key, name)
}

// lock is shared by all who add to the shelf or rely on its objects. The system lets go of it when a process ends.
func (sh shelf) lock() *flock.Flock { return flock.New(sh.path("lock")) }

// share keeps pruning off the shelf. A file system without locks is no reason to do nothing.
func (sh shelf) share() (release func()) {
	lock := sh.lock()
	_ = lock.RLock()
	return func() { _ = lock.Close() }
}

// Hold keeps every object from being pruned, until release is called.
func (s *Store) Hold() (release func()) {
	var releases []func()
	for _, sh := range s.shelves() {
		releases = append(releases, sh.share())
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

// writable returns the first shelf on which a project can be recorded.
func (s *Store) writable(project Project) (sh shelf, err error) {
	err = s.Dirs.WriteInStore(inState, func(root string) error {
		sh = shelf(root)
		return sh.prepare(project)
	})
	s.finding.Lock()
	defer s.finding.Unlock()
	if !slices.Contains(s.found, sh) {
		s.found = nil
	}
	return sh, err
}

func (sh shelf) prepare(project Project) error {
	isNew := !files.Exists(sh.path("objects"))
	for _, dir := range []string{sh.path("objects"), sh.path("lists"), sh.path("pieces"), sh.path("tmp"), sh.of(project, "")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	if isNew {
		sh.resetUsage(0)
		files.SkipInBackups(filepath.Dir(string(sh)))
	}
	if err := sh.notePath(project); err != nil {
		return err
	}
	// A sandbox may let one see the folders, and no more.
	return appendLine(sh.of(project, "steps"), nil)
}

// appendLine starts with a line break too, so that half a line from a full disk costs only itself.
func appendLine(path string, line []byte) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		_ = os.RemoveAll(path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if line != nil {
		_, err = file.Write(slices.Concat([]byte("\n"), line, []byte("\n")))
	}
	return err
}
