package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// restorer carries out changes in a folder.
type restorer struct {
	dir      string
	shelves  []shelf
	keeper   *objectWriter
	progress func(done, of int)
	// modes are those that folders get at the end. Until then their owner can write them.
	modes map[string]fs.FileMode
}

func (w *restorer) apply(changes []Change) (err error) {
	if err := files.MakeFolders(w.dir, func(string) bool { return false }); err != nil {
		return err
	}
	w.modes = map[string]fs.FileMode{}
	failed := map[string]bool{}
	try := func(c Change, step func(Change, string) error) {
		if failed[c.Path] || failed[path.Dir(c.Path)] && c.Before.Kind == Absent {
			failed[c.Path] = true
		} else if why := step(c, filepath.Join(w.dir, c.Path)); why != nil {
			failed[c.Path], err = true, errors.Join(err, notBack(c.Path, why))
		}
	}
	for _, c := range slices.Backward(changes) {
		try(c, w.clear)
	}
	for i, c := range changes {
		if try(c, w.write); w.progress != nil {
			w.progress(i+1, len(changes))
		}
	}
	return errors.Join(err, w.setModes())
}

// enter makes sure that the way to a name leads through no link, and that its folder can be written.
func (w *restorer) enter(target string) error {
	dir := filepath.Dir(target)
	if _, isOpen := w.modes[dir]; isOpen {
		return nil
	}
	if err := files.MakeFolders(dir, func(string) bool { return false }); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err == nil {
		w.open(dir, info.Mode()&modeBits)
	}
	return err
}

func (w *restorer) open(dir string, finalMode fs.FileMode) {
	if w.modes[dir] = finalMode; !files.MayWrite(dir) {
		_ = os.Chmod(dir, finalMode|0o700)
	}
}

func (w *restorer) setModes() (err error) {
	var dirs []string
	for dir := range w.modes {
		dirs = append(dirs, dir)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Backward(dirs) {
		if info, gone := os.Lstat(dir); gone == nil && info.IsDir() && info.Mode()&modeBits != w.modes[dir] {
			err = errors.Join(err, os.Chmod(dir, w.modes[dir]))
		}
	}
	return err
}

var errChangedMeanwhile = errors.New("it has changed since the rewind began")

// clear makes sure that what stands at a name is kept, and deletes it unless a file is about to replace it.
func (w *restorer) clear(c Change, target string) error {
	if c.Before.Kind == Absent || c.Before.Kind == Folder && c.After.Kind == Folder {
		return nil
	}
	if err := w.enter(target); err != nil {
		return err
	}
	if c.Before.HasContent() {
		// This takes a damaged copy away, so that the next line makes a sound one.
		_, _ = find([]shelf{w.keeper.shelf}, c.Before.Object)
		object, _, err := w.keeper.putFile(target, c.Before)
		if now, _ := statusOf(target); err == nil && (object != c.Before.Object || now.size != c.Before.Size && now.kind == File) {
			err = errChangedMeanwhile
		}
		if err != nil || c.After.HasContent() {
			return err
		}
	}
	delete(w.modes, target)
	return os.Remove(target)
}

func (w *restorer) write(c Change, target string) error {
	if c.After.Kind == Absent {
		return nil
	}
	if err := w.enter(target); err != nil {
		return err
	}
	if c.After.Kind == Folder {
		return w.writeFolder(c, target)
	}
	if !c.Before.HasContent() && files.Exists(target) {
		return fs.ErrExist
	}
	source, err := find(w.shelves, c.After.Object)
	if err != nil {
		return err
	}
	return errors.Unwrap(files.Replace(target, func(temp string) error { return build(temp, source, c.After, target) }))
}

func (w *restorer) writeFolder(c Change, target string) error {
	err := os.Mkdir(target, 0o700)
	if info, gone := os.Lstat(target); gone != nil || !info.IsDir() {
		return err
	}
	// An export leaves a folder that it finds as it is.
	if err == nil || c.Before.Kind == Folder {
		w.open(target, c.After.Mode)
	}
	if err == nil {
		inheritOwner(target, target)
	}
	return nil
}

// build makes a file or a link, and checks it. It gets the present time, so that a build tool sees it as changed.
func build(temp, source string, e Entry, target string) error {
	if e.Kind == Link {
		text, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return os.Symlink(string(text), temp)
	}
	if err := files.Clone(source, temp); err != nil {
		return err
	}
	if written, _, err := hashOf(temp); err != nil || written != e.Object {
		return errors.New("the disk has not taken what was written")
	}
	inheritOwner(temp, target)
	return errors.Join(os.Chtimes(temp, time.Time{}, time.Now()), os.Chmod(temp, e.Mode))
}

// inheritOwner keeps root from taking over a user's files: path gets the owner of what it replaces, or else of its folder.
func inheritOwner(path, target string) {
	info, err := os.Lstat(target)
	if err != nil || path == target {
		info, err = os.Lstat(filepath.Dir(target))
	}
	if err == nil && !files.Owned(info) {
		files.CopyOwner(path, info)
	}
}
