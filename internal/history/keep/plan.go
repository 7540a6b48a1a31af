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
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// plan is how an entry is brought back.
type plan struct {
	*Result
	store *Store
	to    string // the folder that stands for base; empty for the original places
	base  string
	facts map[string]fact

	// paths and repositories are the indexes of those that have something to bring back.
	paths, repositories []int
	inTheWay            effect.Effect
	// damaged are the kept files that are not as they were recorded, and damage says why.
	damaged map[string]bool
	damage  error
	// stands says of each folder above the targets whether it is one.
	stands map[string]bool
}

// plan works out what bringing an entry back takes, into the real path to unless
// that is empty. It leaves out the paths that are not wanted, and changes nothing.
func (s *Store) plan(e *Entry, to string, wanted func(path string) bool) *plan {
	p := &plan{
		Result: &Result{Entry: e}, store: s, to: to, base: commonFolder(e.AllPaths()),
		facts: readManifest(e.folder), damaged: map[string]bool{}, stands: map[string]bool{},
	}
	for i, path := range e.Paths {
		p.planPath(i, string(path), wanted)
	}
	p.findMissing(wanted)
	for i, r := range e.Git {
		if !wanted(string(r.Dir)) && !wanted(string(r.Root)) {
			p.LeftOut = append(p.LeftOut, gitPaths(r, nil)...)
			continue
		}
		p.repositories = append(p.repositories, i)
		p.planGit(r)
	}
	for _, f := range p.inTheWay.Files {
		p.InTheWay = append(p.InTheWay, f.Path)
	}
	return p
}

func commonFolder(paths []string) (folder string) {
	for i, path := range paths {
		if i == 0 {
			folder = filepath.Dir(path)
		}
		for !files.Within(path, folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

func (p *plan) planPath(index int, path string, wanted func(string) bool) {
	switch kept := p.Entry.copyOf(index); {
	case !wanted(path):
		p.LeftOut = append(p.LeftOut, path)
	case !files.Exists(kept) || !filepath.IsAbs(path):
		p.noteDamage(kept, path, errors.New("the entry has lost its copy"))
	case p.compare(kept, path, p.isFolderNow(filepath.Dir(p.target(path)))):
		p.Restored, p.paths = append(p.Restored, p.target(path)), append(p.paths, index)
	}
}

func (p *plan) noteDamage(kept, path string, why error) {
	if !p.damaged[kept] {
		p.damaged[kept] = true
		p.damage = errors.Join(p.damage, fmt.Errorf("%s did not come back whole: %w (%s)", names.Show(path), why, names.Show(kept)))
	}
}

// findMissing compares the entry with its record. Without a manifest, that has only the total size.
func (p *plan) findMissing(wanted func(string) bool) {
	copies := p.Entry.copies()
	for _, path := range slices.Sorted(maps.Keys(p.facts)) {
		if kept := copies.of(path); kept != "" && wanted(path) && !files.Exists(kept) {
			p.noteDamage(kept, path, errors.New("the entry has lost its copy"))
		}
	}
	if p.facts != nil || p.damage != nil {
		return
	}
	var size int64
	_ = filepath.Walk(p.Entry.folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && path != filepath.Join(p.Entry.folder, recordName) {
			size += info.Size()
		}
		return nil
	})
	if size < p.Entry.Bytes {
		p.damage = fmt.Errorf("the entry holds %d bytes of %d, so some of %s did not come back whole", size, p.Entry.Bytes, names.Some("path", p.Entry.AllPaths()))
	}
}

func (p *plan) target(path string) string {
	if p.to == "" {
		return path
	}
	return filepath.Join(p.to, path[len(p.base):])
}

// isFolderNow reports whether dir and all above it are folders. They were when the
// entry was made, so a link in the place of one is in the way, and is not followed.
func (p *plan) isFolderNow(dir string) bool {
	if dir == filepath.Dir(dir) {
		return true
	}
	stands, known := p.stands[dir]
	if !known && p.isFolderNow(filepath.Dir(dir)) {
		info, err := os.Lstat(dir)
		if stands = err == nil && info.IsDir(); err == nil && !stands {
			p.inTheWay.Files = append(p.inTheWay.Files, effect.File{Path: dir})
		}
	}
	p.stands[dir] = stands
	return stands
}

// compare notes what stands in the way of the file or tree that was at path, and reports whether they differ.
func (p *plan) compare(kept, path string, reachable bool) (differ bool) {
	keptInfo, err := os.Lstat(kept)
	if err != nil {
		return false
	}
	if f, recorded := p.facts[path]; recorded {
		if err := readable(kept, keptInfo, func() error { return f.check(kept, keptInfo) }); err != nil {
			// Beside the original place it can do no harm, and may be of some use.
			if p.noteDamage(kept, path, err); p.to == "" {
				return false
			}
		}
	}
	target := p.target(path)
	present, err := os.Lstat(target)
	isThere := reachable && err == nil
	if keptInfo.IsDir() {
		isFolder := isThere && present.IsDir()
		differ = !isFolder || keptInfo.Mode() != present.Mode()
		entries, _ := os.ReadDir(kept)
		for _, entry := range entries {
			differ = p.compare(filepath.Join(kept, entry.Name()), filepath.Join(path, entry.Name()), isFolder) || differ
		}
		if isFolder {
			return differ
		}
	} else if isThere && identical(kept, target, keptInfo, present) {
		return false
	}
	if isThere {
		displaced := effect.File{Path: target, Fate: effect.Replaced}
		if p.mendsInPlace(path, present) {
			displaced.Fate = effect.Overwritten
		}
		p.inTheWay.Files = append(p.inTheWay.Files, displaced)
	}
	return true
}

// mendsInPlace reports whether a file was overwritten under all its names, and is still that file.
func (p *plan) mendsInPlace(path string, present fs.FileInfo) bool {
	inode := p.facts[path].inode
	return p.to == "" && inode != 0 && present.Mode().IsRegular() && files.Links(present) > 1 && files.IDOf(present).Number == inode
}

// readable calls read while a kept file's mode lets its owner read it.
func readable(kept string, info fs.FileInfo, read func() error) error {
	const ownerReads = 0o400
	if info.Mode().IsRegular() && info.Mode()&ownerReads == 0 && os.Chmod(kept, info.Mode()|ownerReads) == nil {
		defer func() { _ = os.Chmod(kept, info.Mode()) }()
	}
	return read()
}
