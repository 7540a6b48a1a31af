package undo

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// skipper tells what is not worth keeping. A nil skipper keeps everything.
type skipper struct {
	home string
	// patterns are globs for a name or, with a slash, for a whole path.
	patterns []string
	// folders are skipped with all that is in them. In temps, only repositories and HOME are kept.
	folders, temps []string
	known          map[string]bool // whether a folder, or one above it, is skipped
}

func newSkipper(s *Store) *skipper {
	real := func(paths ...string) (list []string) {
		for _, path := range paths {
			if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
				list = append(list, resolved)
			}
		}
		return list
	}
	k := &skipper{
		home: strings.Join(real(s.Dirs.Home), ""), known: map[string]bool{}, patterns: []string{".zcompdump*"},
		folders: real(s.Dirs.Cache(), filepath.Join(s.Dirs.Home, "Library", "Caches"), filepath.Dir(storeIn(s.Dirs.State))),
		temps:   real(s.Dirs.Temp(), "/tmp", "/var/tmp"),
	}
	for _, pattern := range s.Skip {
		if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
			pattern = filepath.Join(k.home, rest)
		}
		k.patterns = append(k.patterns, filepath.Clean(strings.TrimSuffix(pattern, "/**")))
	}
	return k
}

// matches looks at one path, and not at the folders above it.
func (k *skipper) matches(path string, isFolder bool) bool {
	if k == nil {
		return false
	}
	for _, pattern := range k.patterns {
		// A relative pattern stands for the path's last elements.
		from := len(path)
		for range strings.Count(pattern, string(filepath.Separator)) + 1 {
			from = max(strings.LastIndexByte(path[:from], filepath.Separator), 0)
		}
		if !filepath.IsAbs(pattern) {
			from++
		}
		if matched, _ := filepath.Match(pattern, path[min(from, len(path)):]); matched {
			return true
		}
	}
	if !isFolder {
		return false
	}
	has := func(name string) bool { return files.Exists(filepath.Join(path, name)) }
	// `python -m venv .` makes a project's own folder look like a virtual environment.
	return slices.Contains([]string{"node_modules", "__pycache__"}, filepath.Base(path)) || slices.Contains(k.folders, path) ||
		has("CACHEDIR.TAG") || has("pyvenv.cfg") && !has(".git") && path != k.home
}

func (k *skipper) inSkipped(dir string) bool {
	skipped, known := k.known[dir]
	if !known {
		skipped = dir != filepath.Dir(dir) && dir != k.home && (k.matches(dir, true) || k.inSkipped(filepath.Dir(dir)))
		k.known[dir] = skipped
	}
	return skipped
}

func (k *skipper) worthKeeping(items []Item) (kept []Item) {
	if k == nil {
		return items
	}
	seen := map[string]bool{}
	for _, item := range items {
		info, err := os.Lstat(item.Path)
		if err != nil || seen[item.Path] || k.matches(item.Path, info.IsDir()) || k.inSkipped(filepath.Dir(item.Path)) {
			continue
		}
		seen[item.Path] = true
		scratch := slices.ContainsFunc(k.temps, func(temp string) bool { return files.Within(item.Path, temp) }) && !files.Within(item.Path, k.home)
		if !scratch || files.RepositoryRoot(item.Path) != "" {
			kept = append(kept, item)
		} else if info.IsDir() && !item.Alone {
			kept = append(kept, k.repositoriesIn(item.Path)...)
		}
	}
	// Startup files use empty folders as locks. An entry for one would hide the last real loss.
	if !slices.ContainsFunc(kept, holdsSomething) {
		return nil
	}
	return kept
}

func holdsSomething(item Item) bool {
	if info, err := os.Lstat(item.Path); err != nil || !info.IsDir() {
		return true
	}
	dir, err := os.Open(item.Path)
	if err != nil {
		return true
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return !errors.Is(err, io.EOF)
}

func (k *skipper) repositoriesIn(dir string) (found []Item) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if files.Exists(filepath.Join(path, ".git")) {
			found = append(found, Item{Path: path})
		} else if !k.matches(path, true) {
			return nil
		}
		return fs.SkipDir
	})
	return found
}
