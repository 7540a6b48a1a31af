package checkpoint

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
)

// In a sandbox, steps go to a stand-in in a temporary directory, which the system may sweep.
// The next process that can write the real store moves them there.

func (s *Store) ownShelf() shelf { return shelf(filepath.Join(s.Dirs.State, inState)) }

// HasStrays reports whether a stand-in has steps that this process could move.
func (s *Store) HasStrays() bool {
	hasSteps := func(sh shelf) bool {
		return s.isStandIn(sh) && files.MayWrite(string(sh)) && slices.ContainsFunc(sh.projects(), sh.hasSteps)
	}
	return s.Dirs.State != "" && slices.ContainsFunc(s.shelves(), hasSteps) && s.Dirs.CanWriteStore(inState)
}

func (sh shelf) hasSteps(project Project) bool {
	info, err := os.Stat(sh.of(project, "steps"))
	return err == nil && info.Size() > 0
}

// Adopt moves them. A kill at any point leaves each step in at least one of the two places.
func (s *Store) Adopt() {
	if !s.HasStrays() {
		return
	}
	for _, sh := range s.shelves() {
		if s.isStandIn(sh) {
			_ = s.adopt(sh, s.ownShelf())
		}
	}
	s.found = nil
}

func (s *Store) adopt(from, to shelf) error {
	projects := slices.DeleteFunc(from.projects(), func(project Project) bool { return !from.hasSteps(project) })
	for _, project := range projects {
		if err := to.prepare(project); err != nil {
			return err
		}
	}
	// Most is copied while commands can still record. The rest must have the two shelves to itself.
	release := to.share()
	err := copyContent(from, to)
	release()
	for _, sh := range []shelf{to, from} {
		lock := sh.lock()
		_ = lock.Lock()
		defer lock.Close()
	}
	if err = errors.Join(err, copyContent(from, to)); err != nil {
		return err
	}
	for _, project := range projects {
		err = errors.Join(err, moveSteps(project, from, to))
	}
	// The stand-in keeps what its index vouches for, which spares the sandbox's next command a first checkpoint.
	from.askForPruning()
	to.askForPruning()
	return err
}

func copyContent(from, to shelf) (err error) {
	w := &objectWriter{shelf: to}
	for _, folder := range slices.Backward(contentFolders) {
		failed := from.eachFile(folder, func(_ Hash, info fs.FileInfo) {
			source, target, temp := from.path(folder, info.Name()), to.path(folder, info.Name()), w.temp()
			if known, missing := os.Lstat(target); missing == nil && known.Size() >= info.Size() {
				return
			}
			if os.Link(source, temp) != nil {
				err = errors.Join(err, files.Clone(source, temp))
			}
			if err == nil {
				err = os.Rename(temp, target)
			}
			_ = os.Remove(temp)
		})
		if !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	for h := range from.freed() {
		err = errors.Join(err, appendLine(to.path("freed"), []byte(h.String())))
	}
	return err
}

func moveSteps(project Project, from, to shelf) (err error) {
	fail := func(failed error) { err = errors.Join(err, failed) }
	steps := slices.Collect(joinLogs([]iter.Seq[*Step]{to.readLog(project, fail), from.readLog(project, fail)}))
	if err != nil {
		return err
	}
	for _, note := range []string{"was", "repository"} {
		if text, missing := files.Read(from.of(project, note)); missing == nil && !files.Exists(to.of(project, note)) {
			fail(files.WriteCache(to.of(project, note), text))
		}
	}
	if err = errors.Join(err, to.writeSteps(project, steps)); err != nil {
		return err
	}
	return from.writeSteps(project, nil)
}
