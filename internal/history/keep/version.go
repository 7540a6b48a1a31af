package keep

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Copy is a file, a link or a folder that an entry holds, as package restore reads it.
type Copy struct {
	// Path is where it was.
	Path string
	// Info is nil if the entry has lost it, and Lost then says so.
	Info fs.FileInfo
	Lost error
	// Kept is its place in the store.
	Kept string
	// Entry is the one that holds it.
	Entry *Entry

	fact     fact
	hasFact  bool
	together *copier
}

// Copies returns all that the entry holds or should hold, each folder before its content.
func (e *Entry) Copies() (list []*Copy) {
	facts, together := e.facts(), &copier{}
	var size int64
	var visit func(path, kept string)
	visit = func(path, kept string) {
		c := &Copy{Path: path, Kept: kept, together: together}
		c.fact, c.hasFact = facts[path]
		delete(facts, path)
		list = append(list, c)
		info, err := os.Lstat(kept)
		if err != nil || !filepath.IsAbs(path) {
			c.Lost = c.damage(errLost)
			return
		}
		c.Info = info
		if !info.IsDir() {
			size += info.Size()
			return
		}
		inside, err := os.ReadDir(kept)
		if err != nil {
			c.Info, c.Lost = nil, c.damage(files.Cause(err))
		}
		for _, entry := range inside {
			visit(filepath.Join(path, entry.Name()), filepath.Join(kept, entry.Name()))
		}
	}
	hasManifest := facts != nil
	for i, path := range e.Paths {
		visit(string(path), e.copyOf(i))
	}
	copies := e.copies()
	for _, path := range slices.Sorted(maps.Keys(facts)) {
		if c := (&Copy{Path: path, Kept: copies.of(path)}); c.Kept != "" {
			c.Lost = c.damage(errLost)
			list = append(list, c)
		}
	}
	forgotten := e.forgotten()
	for _, c := range list {
		c.Entry = e
		if c.Lost != nil && slices.ContainsFunc(forgotten, func(path string) bool { return files.Within(c.Path, path) }) {
			c.Lost = errForgotten
		}
	}
	// Without a manifest, the record has only the total size.
	if !hasManifest && len(list) > 0 && len(e.Git) == 0 && size < e.Bytes {
		some := filepath.Join(list[0].Path, "...")
		lost := fmt.Errorf("the entry holds only %d bytes of %d", size, e.Bytes)
		list = append(list, &Copy{Path: some, Lost: lost, Entry: e})
	}
	return list
}

// IsFile reports whether the copy is there, and is a plain file.
func (c *Copy) IsFile() bool { return c.Info != nil && c.Info.Mode().IsRegular() }

var errLost = errors.New("the entry has lost its copy")

func (c *Copy) damage(why error) error { return fmt.Errorf("%w (%s)", why, names.Show(c.Kept)) }

// Matches reports whether what stands at a path has this content and mode. A damaged copy vouches for nothing.
func (c *Copy) Matches(path string, present fs.FileInfo) bool {
	return identical(c.Kept, path, c.Info, present) && c.Check() == nil
}

// Check compares the copy with what the manifest says of it.
func (c *Copy) Check() error {
	if !c.hasFact {
		return nil
	}
	if err := c.readable(func() error { return c.fact.check(c.Kept, c.Info) }); err != nil {
		return c.damage(err)
	}
	return nil
}

// Build makes a copy, so that the entry stays as it is. Only a disk without room for one gets a link.
func (c *Copy) Build(temp, target string) error {
	size := files.Blocks(c.Info)
	hasNoRoom := c.Info.Mode().IsRegular() && size > 1<<20 && size > files.Room(filepath.Dir(temp))
	if hasNoRoom && os.Link(c.Kept, temp) == nil {
		return nil
	}
	err := c.readable(func() error { return c.together.copy(c.Kept, temp, c.Info) })
	if err == nil {
		c.together.remember(target, c.Info)
	}
	return err
}

// Mends reports whether a file was overwritten under all its names, and is still that file.
func (c *Copy) Mends(present fs.FileInfo) bool {
	isShared := present.Mode().IsRegular() && files.Links(present) > 1
	return c.fact.inode != 0 && isShared && files.IDOf(present).Number == c.fact.inode
}

// Overwrite mends a file under all of its names.
func (c *Copy) Overwrite(target string) error {
	_ = os.Chmod(target, 0o600)
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	err = c.readable(func() error { return files.CopyInto(file, c.Kept) })
	return errors.Join(err, file.Close(), files.CopyAttributes(target, c.Info))
}

// readable calls read while the kept file's mode lets its owner read it.
func (c *Copy) readable(read func() error) error {
	const ownerReads = 0o400
	mode := c.Info.Mode()
	if mode.IsRegular() && mode&ownerReads == 0 && os.Chmod(c.Kept, mode|ownerReads) == nil {
		defer func() { _ = os.Chmod(c.Kept, mode) }()
	}
	return read()
}

// Text returns the content of a plain file that is no larger than most.
func (c *Copy) Text(most int64) ([]byte, error) {
	if !c.IsFile() {
		return nil, fs.ErrInvalid
	}
	return files.ReadUpTo(c.Kept, most)
}
