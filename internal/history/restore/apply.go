package restore

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// writer carries out a plan.
type writer struct {
	// modes are those that folders get at the end. Until then their owner can write them.
	modes map[string]fs.FileMode
}

// Apply restores what it can, once the caller has kept what is Displaced. Each path that
// it cannot restore becomes Failed. progress may be nil.
func (p *Plan) Apply(progress func(done, of int)) {
	w := &writer{modes: map[string]fs.FileMode{}}
	all := p.With(Restored)
	databases, items := databasesAmong(all)
	for _, it := range slices.Backward(items) {
		it.try(w.clear)
	}
	for _, it := range items {
		it.try(w.mend)
	}
	for i, it := range items {
		it.try(w.write)
		if progress != nil {
			progress(i+1, len(items))
		}
	}
	for _, set := range databases {
		w.writeDatabase(set)
	}
	failures := w.setModes()
	for _, it := range slices.Backward(all) {
		it.try(func(it *Item) error { return errors.Join(failures[it.Path], setAttributes(it)) })
		delete(failures, it.Path)
	}
	for dir, err := range failures {
		p.Items = append(p.Items, &Item{Path: dir, Outcome: Failed, Why: err})
	}
}

func (it *Item) try(step func(*Item) error) {
	if it.Outcome != Restored {
		return
	}
	if err := step(it); err != nil {
		it.Outcome, it.Why = outcomeOfFailure(err), err
	}
}

var (
	errChangedMeanwhile = errors.New("it has changed since the restore began")
	errNoFolder         = errors.New("its folder is not there")
)

// enter makes sure that the way to a name leads through no link, and that its folder can be written.
func (w *writer) enter(path string) error {
	dir := filepath.Dir(path)
	if _, isOpen := w.modes[dir]; isOpen {
		return nil
	}
	real, err := filepath.EvalSymlinks(dir)
	if err != nil || files.Fold(real) != files.Fold(dir) {
		return errNoFolder
	}
	info, err := os.Lstat(dir)
	if err == nil {
		w.open(dir, info.Mode()&files.ModeBits)
	}
	return err
}

func (w *writer) open(dir string, finalMode fs.FileMode) {
	w.modes[dir] = finalMode
	if info, err := os.Lstat(dir); err == nil && info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode()|0o700)
	}
	sweep(dir)
}

// clear deletes what stands at a path, unless a file is about to replace it at one stroke.
func (w *writer) clear(it *Item) error {
	staysFolder := it.standsAsFolder() && it.Wanted.Kind == Folder
	isReplaced := !it.standsAsFolder() && it.Wanted.Kind == File
	if it.now == nil || staysFolder || isReplaced {
		return nil
	}
	if err := errors.Join(w.enter(it.Path), it.checkUnchanged()); err != nil {
		return err
	}
	delete(w.modes, it.Path)
	if it.Wanted.Kind == File {
		files.RemoveTree(it.Path, time.Time{})
	}
	if it.standsAsFolder() {
		sweep(it.Path)
	}
	return removeIfThere(it.Path)
}

// checkUnchanged makes sure that what stands at the path is what has been kept, or nothing.
func (it *Item) checkUnchanged() error {
	info, err := os.Lstat(it.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case it.now == nil || !os.SameFile(info, it.now):
		return errChangedMeanwhile
	case !info.IsDir() && (info.Size() != it.now.Size() || !info.ModTime().Equal(it.now.ModTime())):
		return errChangedMeanwhile
	case it.writers != nil && it.writers.ask(it.Path, info) == isWritten:
		return inUseBy(someProgram)
	}
	return nil
}

// mend writes into a file that was overwritten in place, and so restores all its names.
func (w *writer) mend(it *Item) error {
	mender := it.mender()
	if mender == nil {
		return nil
	}
	if err := errors.Join(w.enter(it.Path), it.checkUnchanged()); err != nil {
		return err
	}
	return mender.Overwrite(it.Path)
}

func (it *Item) isMendedByAnotherName() bool {
	if it.now == nil || it.now.IsDir() || files.Links(it.now) < 2 {
		return false
	}
	info, err := os.Lstat(it.Path)
	return err == nil && it.Wanted.Content.Matches(it.Path, info)
}

func (w *writer) write(it *Item) error {
	switch it.Wanted.Kind {
	case Nothing:
		return nil
	case InGit:
		return it.Wanted.Put()
	}
	if err := w.enter(it.Path); err != nil {
		return err
	}
	if it.Wanted.Kind == Folder {
		return w.writeFolder(it)
	}
	if it.mender() != nil || it.isMendedByAnotherName() {
		return nil
	}
	return errors.Unwrap(files.Replace(it.Path, func(temp string) error {
		if err := it.Wanted.Content.Build(temp, it.Path); err != nil {
			return err
		}
		return it.checkUnchanged()
	}))
}

func (w *writer) writeFolder(it *Item) error {
	// Until its own mode is back, a folder is private.
	mode := fs.FileMode(0o700)
	if it.Wanted.AnyMode {
		mode = 0o777
	}
	if info, err := os.Lstat(it.Path); it.standsAsFolder() && (err != nil || !info.IsDir()) {
		return errChangedMeanwhile
	}
	if !it.standsAsFolder() {
		if err := os.Mkdir(it.Path, mode); err != nil {
			return err
		}
		files.InheritOwner(it.Path, it.Path)
	}
	if !it.Wanted.AnyMode {
		w.open(it.Path, it.Wanted.Mode)
	}
	return nil
}

// setModes goes from the deepest folder up, since a mode may shut the way.
func (w *writer) setModes() (failures map[string]error) {
	failures = map[string]error{}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(w.modes))) {
		info, err := os.Lstat(dir)
		if err == nil && info.IsDir() && info.Mode()&files.ModeBits != w.modes[dir] {
			err = os.Chmod(dir, w.modes[dir])
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			failures[dir] = err
		}
	}
	return failures
}

// setAttributes comes last, since each file that comes back changes its folder's time.
func setAttributes(it *Item) error {
	if it.Wanted.Like == nil {
		return nil
	}
	if err := files.CopyAttributes(it.Path, it.Wanted.Like); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil // it lies in a folder that is shut again
}
