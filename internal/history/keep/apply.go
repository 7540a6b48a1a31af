package keep

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// writer carries out a plan.
type writer struct {
	*plan
	// cleared are the paths that have been kept, and so may be removed.
	cleared map[string]bool
	copier
}

// KeepDisplaced saves what agentsh itself is about to replace, under the record e. Whatever
// the settings say, all of it is kept or the error says why not. The id is empty if there was nothing.
func (s *Store) KeepDisplaced(e Entry, loss effect.Effect) (id string, err error) {
	unlimited := *s
	unlimited.MaxSize = math.MaxInt64
	k := &keeper{store: &unlimited, entry: e}
	k.keep(loss)
	if k.entry.Outcome != Kept {
		return "", k.failure
	}
	return k.entry.ID, k.failure
}

// apply restores, once what is in the way has been kept.
func (p *plan) apply() (err error) {
	w := &writer{plan: p, cleared: map[string]bool{}}
	for _, f := range p.inTheWay.Files {
		w.cleared[f.Path] = true
	}
	// The deepest first: a folder gets its own mode and time once all is back in it.
	slices.SortStableFunc(p.paths, func(a, b int) int { return len(p.Entry.Paths[b]) - len(p.Entry.Paths[a]) })
	for _, i := range p.paths {
		path := string(p.Entry.Paths[i])
		failed := files.MakeFolders(filepath.Dir(p.target(path)), w.mayRemove)
		if failed == nil {
			failed = w.restore(p.Entry.copyOf(i), path)
		} else {
			failed = fmt.Errorf("%s did not come back: %w", names.Show(p.target(path)), failed)
		}
		err = errors.Join(err, failed)
	}
	for _, i := range p.repositories {
		if failed := p.restoreGit(p.Entry.Git[i], p.Entry.packOf(i)); failed != nil {
			err = errors.Join(err, fmt.Errorf("what git held of %s did not come back: %w", names.Some("path", gitPaths(p.Entry.Git[i], nil)), failed))
		}
	}
	return err
}

func (w *writer) mayRemove(path string) bool { return w.cleared[path] }

// restore writes back the file or tree that was at path.
func (w *writer) restore(kept, path string) error {
	info, err := os.Lstat(kept)
	if err != nil || w.damaged[kept] && w.to == "" {
		return nil // the plan has named it
	}
	if info.IsDir() {
		return w.restoreFolder(kept, path, info)
	}
	target := w.target(path)
	present, err := os.Lstat(target)
	switch {
	case err == nil && !w.cleared[target]:
		return nil // it is the same already
	case err == nil && present.IsDir():
		files.RemoveTree(target, time.Time{})
	case err == nil && w.mendsInPlace(path, present):
		return notBack(target, readable(kept, info, func() error { return overwrite(target, kept, info) }))
	}
	err = files.Replace(target, func(temp string) error {
		// A copy, so that the entry stays as it is. Only a disk without room for one gets a link.
		if info.Mode().IsRegular() && files.Blocks(info) > 1<<20 && files.Blocks(info) > files.Room(filepath.Dir(temp)) && os.Link(kept, temp) == nil {
			return nil
		}
		return readable(kept, info, func() error { return w.copy(kept, temp, info) })
	})
	if err == nil {
		w.remember(target, info)
	}
	return notBack(target, errors.Unwrap(err))
}

func (w *writer) restoreFolder(kept, path string, info fs.FileInfo) error {
	target := w.target(path)
	if err := files.MakeFolders(target, w.mayRemove); err != nil {
		return notBack(target, errors.Unwrap(err))
	}
	// Until its own mode is back, a folder is private, and can be written.
	_ = os.Chmod(target, 0o700)
	entries, err := os.ReadDir(kept)
	err = notBack(target, err)
	for _, entry := range entries {
		err = errors.Join(err, w.restore(filepath.Join(kept, entry.Name()), filepath.Join(path, entry.Name())))
	}
	return errors.Join(err, notBack(target, files.CopyAttributes(target, info)))
}

// overwrite mends a file under all of its names.
func overwrite(target, kept string, info fs.FileInfo) error {
	_ = os.Chmod(target, 0o600)
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	return errors.Join(files.CopyInto(file, kept), file.Close(), files.CopyAttributes(target, info))
}

func notBack(target string, why error) error {
	if why == nil {
		return nil
	}
	return fmt.Errorf("%s did not come back: %w", names.Show(target), files.Cause(why))
}
