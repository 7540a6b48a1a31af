package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// entry is one version of a file. The zero entry is its absence.
type entry struct {
	mode filemode.FileMode
	hash plumbing.Hash
}

// listing is a commit's files by their paths.
type listing map[string]entry

func (l listing) paths() []string { return slices.Sorted(maps.Keys(l)) }

// list refuses a tree that could write outside the work tree.
func list(objects storer.EncodedObjectStorer, commit plumbing.Hash) (listing, error) {
	c, err := object.GetCommit(objects, commit)
	if err != nil {
		return nil, err
	}
	files := listing{}
	if err := files.add(objects, c.TreeHash, ""); err != nil {
		return nil, fmt.Errorf("the commit %s is refused: %w; tell upstream's maintainers", short(commit), err)
	}
	return files, nil
}

func (l listing) add(objects storer.EncodedObjectStorer, hash plumbing.Hash, dir string) error {
	tree, err := object.GetTree(objects, hash)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, e := range tree.Entries {
		// As macOS compares names: without case, and without invisible characters.
		folded := strings.ToLower(strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Cf, r) {
				return -1
			}
			return r
		}, e.Name))
		name := dir + e.Name
		switch {
		case slices.Contains([]string{"", ".", "..", ".git", "git~1"}, folded) || strings.ContainsAny(folded, `/\`):
			return fmt.Errorf("it has the unsafe path %q", name)
		case seen[folded]:
			return fmt.Errorf("it has %q twice, which could lead a path through a symlink", name)
		case e.Mode == filemode.Dir:
			err = l.add(objects, e.Hash, name+"/")
		case e.Mode == filemode.Submodule:
			err = fmt.Errorf("it has the submodule %q", name)
		default:
			l[name] = entry{e.Mode, e.Hash}
		}
		if seen[folded] = true; err != nil {
			return err
		}
	}
	return nil
}

// create writes the entry at target, which must not exist.
func (e entry) create(objects storer.EncodedObjectStorer, target string) error {
	blob, err := object.GetBlob(objects, e.hash)
	if err != nil {
		return err
	}
	reader, err := blob.Reader()
	if err != nil {
		return err
	}
	defer reader.Close()
	content, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	switch e.mode {
	case filemode.Symlink:
		return os.Symlink(string(content), target)
	case filemode.Executable:
		return os.WriteFile(target, content, 0o777)
	default:
		return os.WriteFile(target, content, 0o666)
	}
}

// parents returns the folders above a path, the outermost first.
func parents(name string) (dirs []string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	slices.Reverse(dirs)
	return dirs
}
