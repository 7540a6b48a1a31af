package keep

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// skipper tells what is not worth keeping. A nil skipper keeps everything.
type skipper struct {
	home string
	// skip are the user's globs, and stores our own folder.
	skip  places.Skip
	store string
	// In scratch folders only repositories are kept, and HOME if it lies there.
	temps, caches []string
	known         map[string]bool // whether a folder, or one above it, is skipped
	// rebuildable are the folders that look so, as far as they have been met. Only what git tracks in them is kept.
	rebuildable map[string]bool
	tracked     map[string]gitcmd.Tracked // by the root of the work tree
}

func newSkipper(s *Store) *skipper {
	real := func(paths ...string) (list []string) {
		for _, path := range paths {
			if resolved := places.Real("", path); resolved != "" {
				list = append(list, resolved)
			}
		}
		return list
	}
	return &skipper{
		home: places.Real("", s.Dirs.Home), skip: s.Dirs.Skip(s.Skip), known: map[string]bool{},
		rebuildable: map[string]bool{}, tracked: map[string]gitcmd.Tracked{},
		store:  places.Real("", filepath.Join(s.Dirs.State, filepath.Dir(inState))),
		temps:  real(append(s.Dirs.Temps(), "/var/tmp")...),
		caches: real(s.Dirs.Cache(), filepath.Join(s.Dirs.Home, "Library", "Caches")),
	}
}

// matches looks at one path. The folders above it must have been looked at before.
func (k *skipper) matches(f effect.File, kind fs.FileMode) bool {
	switch {
	case k == nil:
		return false
	case k.skip.Matches(f.Path):
		return true
	case f.IsWork:
		return false
	case f.Path == k.store, slices.Contains(k.caches, f.Path):
		return true
	case !k.rebuildable[filepath.Dir(f.Path)] && !places.IsRebuildable(f.Path, kind):
		return false
	}
	if kind.IsDir() {
		k.rebuildable[f.Path] = true
	}
	return !k.isTracked(f.Path)
}

// isTracked reports whether git has a name, or anything in it.
func (k *skipper) isTracked(path string) bool {
	root := files.RepositoryRoot(filepath.Dir(path))
	if root == "" {
		return false
	}
	list, isAsked := k.tracked[root]
	if !isAsked {
		list, _ = gitcmd.AskTracked(root, time.Time{})
		k.tracked[root] = list
	}
	name, _ := filepath.Rel(root, path)
	return list.Reaches(filepath.ToSlash(name))
}

func (k *skipper) inSkipped(dir string) bool {
	skipped, known := k.known[dir]
	if !known {
		isTop := dir == filepath.Dir(dir) || dir == k.home
		// Some agents keep their work trees in the cache directory.
		isWorkTree := k.inAny(dir, k.caches) && files.Exists(filepath.Join(dir, ".git"))
		if !isTop && !isWorkTree {
			skipped = k.inSkipped(filepath.Dir(dir)) || k.matches(effect.File{Path: dir}, fs.ModeDir)
		}
		k.known[dir] = skipped
	}
	return skipped
}

func (k *skipper) inAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(path, folder) })
}

// worthKeeping returns the files that exist and are not skipped, each once.
func (k *skipper) worthKeeping(lost []effect.File) (kept []effect.File) {
	for _, f := range merged(lost) {
		info, err := os.Lstat(f.Path)
		switch {
		case err != nil:
		case k == nil:
			kept = append(kept, f)
		case !f.IsWork && k.inSkipped(filepath.Dir(f.Path)):
		case k.matches(f, info.Mode().Type()):
		case !k.inAny(f.Path, k.temps) || files.Within(f.Path, k.home) || files.RepositoryRoot(f.Path) != "":
			kept = append(kept, unlessStuck(f))
		case info.IsDir() && !f.Alone:
			kept = append(kept, k.repositoriesIn(f)...)
		}
	}
	return kept
}

// unlessStuck allows for a folder from which nothing can be deleted.
func unlessStuck(f effect.File) effect.File {
	if f.Certainty == effect.Sure && f.Fate != effect.Overwritten && !files.MayWrite(filepath.Dir(f.Path)) {
		f.Certainty = effect.Possible
	}
	return f
}

// merged lists each path that loses something once, with the most that is said of it.
func merged(lost []effect.File) (list []effect.File) {
	index := map[string]int{}
	for _, f := range lost {
		at, seen := index[f.Path]
		switch {
		case !f.Fate.Loses():
		case !seen:
			index[f.Path], list = len(list), append(list, f)
		default:
			first := &list[at]
			first.Fate, first.Certainty = max(first.Fate, f.Fate), min(first.Certainty, f.Certainty)
			first.Alone, first.Watched, first.IsWork = first.Alone && f.Alone, first.Watched || f.Watched, first.IsWork || f.IsWork
		}
	}
	return list
}

func (k *skipper) repositoriesIn(f effect.File) (found []effect.File) {
	shares := files.ReadMounts().Inside(f.Path)
	_ = filepath.WalkDir(f.Path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if shares.IsShare(path) {
			return fs.SkipDir
		}
		if f.Path = path; files.Exists(filepath.Join(path, ".git")) {
			found = append(found, f)
		} else if !k.matches(f, fs.ModeDir) {
			return nil
		}
		return fs.SkipDir
	})
	return found
}
