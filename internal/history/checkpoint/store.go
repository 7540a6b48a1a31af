// Package checkpoint records a project's files before each of an agent's commands, and puts them back.
//
//	a command starts: scan the project -> store what changed -> add a step to its timeline
//
// The store is the folder checkpoints/v1 in the state folder, 1 being the format:
//
//	objects/HASH         the content of a file or a link, or the listing of a folder, by its SHA-256
//	projects/KEY/root    the project's path
//	projects/KEY/steps   a Step a line, as JSON, oldest first
//	projects/KEY/index   what the last scan saw; only a cache
//
// Each file is renamed into place or appended to, and a step is written last. So commands
// can record at once, and a kill loses nothing. Only pruning needs the store to itself.
package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"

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
	// UsedByUndo, if not nil, returns the space that those entries take.
	UsedByUndo func() int64

	listings map[Hash][]Entry
}

var inState = filepath.Join("checkpoints", "v1")

// shelf is a folder that holds a store: the one in the state folder, or a stand-in for it.
type shelf string

func (s *Store) shelves() (list []shelf) {
	roots, _ := s.Dirs.Stores(inState)
	for _, root := range roots {
		list = append(list, shelf(root))
	}
	return list
}

// Problem returns why the store cannot be used, or nil.
func (s *Store) Problem() error {
	_, problem := s.Dirs.Stores(inState)
	return problem
}

func (sh shelf) path(names ...string) string {
	return filepath.Join(append([]string{string(sh)}, names...)...)
}

// of returns one of a project's own files.
func (sh shelf) of(project, name string) string {
	sum := sha256.Sum256([]byte(project))
	return sh.path("projects", hex.EncodeToString(sum[:8]), name)
}

// lock is shared by all who add to the shelf or rely on its objects. The system lets go of it when a process ends.
func (sh shelf) lock() *flock.Flock { return flock.New(sh.path("lock")) }

// writable returns the first shelf on which a project can be recorded.
func (s *Store) writable(project string) (sh shelf, err error) {
	err = s.Dirs.WriteInStore(inState, func(root string) error {
		sh = shelf(root)
		return sh.prepare(project)
	})
	return sh, err
}

func (sh shelf) prepare(project string) error {
	for _, dir := range []string{sh.path("objects"), sh.path("tmp"), sh.of(project, "")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	if named, _ := files.Read(sh.of(project, "root")); string(named) != project {
		return files.WriteCache(sh.of(project, "root"), []byte(project))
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

func (sh shelf) projects() (list []string) {
	entries, _ := os.ReadDir(sh.path("projects"))
	for _, entry := range entries {
		if root, err := files.Read(sh.path("projects", entry.Name(), "root")); err == nil && filepath.IsAbs(string(root)) {
			list = append(list, string(root))
		}
	}
	return list
}

// Projects returns the paths of all that have been recorded.
func (s *Store) Projects() (list []string) {
	for _, sh := range s.shelves() {
		list = append(list, sh.projects()...)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func (s *Store) has(project string) bool {
	return slices.ContainsFunc(s.shelves(), func(sh shelf) bool { return files.Exists(sh.of(project, "steps")) })
}

// ProjectOf returns the project that a real folder is recorded with, or would be, or "".
// The folder, or the .git that made it a part of a larger project, may be gone.
func (s *Store) ProjectOf(dir string) string {
	project, _ := s.Dirs.RecordedProject(dir)
	if project != "" && files.Exists(dir) && s.has(project) {
		return project
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if s.has(dir) {
			return dir
		}
	}
	return project
}
