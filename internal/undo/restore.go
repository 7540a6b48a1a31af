package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/names"
)

// Plan is how an entry is brought back.
type Plan struct {
	store *Store
	entry *Entry
	to    string // the folder that stands for base; empty for the original places
	base  string
	// Restored are the entry's paths that are missing or differ, where they will be.
	Restored []string
	// InTheWay is what they will displace.
	InTheWay Loss
	// Damage names the parts of the entry that are missing.
	Damage error

	needed []int // the indexes of the paths in Restored
	copier
}

// Plan works out what bringing e back takes, into the real path to unless that is empty. It changes nothing.
func (s *Store) Plan(e *Entry, to string) *Plan {
	p := &Plan{store: s, entry: e, to: to}
	for i, path := range e.AllPaths() {
		if i == 0 {
			p.base = filepath.Dir(path)
		}
		for !files.Within(path, p.base) && p.base != filepath.Dir(p.base) {
			p.base = filepath.Dir(p.base)
		}
	}
	checked := map[string]bool{}
	for i, path := range e.Paths {
		if !files.Exists(p.source(i)) || !filepath.IsAbs(string(path)) {
			p.Damage = errors.Join(p.Damage, fmt.Errorf("the entry has lost its copy of %s", names.Show(string(path))))
			continue
		}
		if target := p.target(string(path)); p.compare(p.source(i), target, p.parentsStand(filepath.Dir(target), checked)) {
			p.Restored, p.needed = append(p.Restored, target), append(p.needed, i)
		}
	}
	for _, r := range e.Git {
		p.planGit(r)
	}
	return p
}

func (p *Plan) source(i int) string { return filepath.Join(p.entry.folder, strconv.Itoa(i)) }

func (p *Plan) target(path string) string {
	if p.to == "" {
		return path
	}
	return filepath.Join(p.to, path[len(p.base):])
}

// parentsStand reports whether dir and all above it are folders. They were when
// the entry was made, so a link in the place of one is in the way, and is not followed.
func (p *Plan) parentsStand(dir string, checked map[string]bool) bool {
	stand, known := checked[dir]
	if known || dir == filepath.Dir(dir) {
		return stand || !known
	}
	if p.parentsStand(filepath.Dir(dir), checked) {
		info, err := os.Lstat(dir)
		if stand = err == nil && info.IsDir(); err == nil && !stand {
			p.InTheWay.Items = append(p.InTheWay.Items, Item{Path: dir})
		}
	}
	checked[dir] = stand
	return stand
}

// compare notes what stands in the way of source at target, and reports whether they differ.
func (p *Plan) compare(source, target string, reachable bool) (differ bool) {
	kept, keptErr := os.Lstat(source)
	present, err := os.Lstat(target)
	switch {
	case !reachable || err != nil || keptErr != nil:
		return true
	case kept.IsDir() && present.IsDir():
		entries, _ := os.ReadDir(source)
		for _, entry := range entries {
			differ = p.compare(filepath.Join(source, entry.Name()), filepath.Join(target, entry.Name()), true) || differ
		}
		return differ || kept.Mode() != present.Mode()
	case identical(source, target, kept, present):
		return false
	}
	p.InTheWay.Items = append(p.InTheWay.Items, Item{Path: target})
	return true
}

// Apply keeps what is in the way as a new entry, with the record e, and then restores.
// It returns that entry's id, or "" if nothing was in the way.
func (p *Plan) Apply(e Entry) (displaced string, err error) {
	// Whatever the settings say, undo itself loses nothing.
	unlimited := *p.store
	unlimited.MaxSize = math.MaxInt64
	k := &keeper{store: &unlimited, entry: e}
	if k.keep(p.InTheWay); k.failure != nil {
		return "", fmt.Errorf("nothing was changed, since what stands in the way could not be kept (%w); pass --to DIR", k.failure)
	}
	cleared := map[string]bool{}
	for _, item := range p.InTheWay.Items {
		cleared[item.Path] = true
	}
	// The deepest first: a folder gets its own mode and time once all is back in it.
	slices.SortStableFunc(p.needed, func(a, b int) int { return len(p.entry.Paths[b]) - len(p.entry.Paths[a]) })
	for _, i := range p.needed {
		target := p.target(string(p.entry.Paths[i]))
		if failed := makeParents(filepath.Dir(target), cleared); failed != nil {
			err = errors.Join(err, failed)
		} else {
			err = errors.Join(err, p.restore(p.source(i), target, cleared))
		}
	}
	for i, r := range p.entry.Git {
		err = errors.Join(err, p.restoreGit(r, filepath.Join(p.entry.folder, fmt.Sprint("git", i))))
	}
	return k.entry.ID, errors.Join(err, p.Damage)
}

func makeParents(dir string, cleared map[string]bool) error {
	if dir == filepath.Dir(dir) {
		return nil
	}
	if err := makeParents(filepath.Dir(dir), cleared); err != nil {
		return err
	}
	return makeFolder(dir, 0o777, cleared)
}

// makeFolder makes sure of a real folder. It removes only what has been kept, which cleared lists.
func makeFolder(dir string, mode fs.FileMode, cleared map[string]bool) error {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		return nil
	}
	if cleared[dir] {
		_ = os.Remove(dir)
	}
	return os.Mkdir(dir, mode)
}

func (p *Plan) restore(source, target string, cleared map[string]bool) error {
	kept, err := os.Lstat(source)
	if err != nil {
		return err
	}
	if kept.IsDir() {
		if err := makeFolder(target, 0o700, cleared); err != nil {
			return err
		}
		entries, err := os.ReadDir(source)
		for _, entry := range entries {
			err = errors.Join(err, p.restore(filepath.Join(source, entry.Name()), filepath.Join(target, entry.Name()), cleared))
		}
		return errors.Join(err, restoreAttributes(target, kept))
	}
	present, err := os.Lstat(target)
	if err == nil && !cleared[target] {
		return nil // it is the same already
	}
	if err == nil && present.IsDir() {
		removeTree(target)
	}
	// A copy, so that the entry stays as it is. It gets its name only once it is whole.
	temp := filepath.Join(filepath.Dir(target), ".agentsh-undo-"+p.entry.ID)
	_ = os.Remove(temp)
	if err = p.copy(source, temp, kept); err == nil {
		err = os.Rename(temp, target)
	}
	if _ = os.Remove(temp); err != nil {
		return &files.Error{Path: target, Err: files.Cause(err)}
	}
	p.remember(target, kept)
	return nil
}
