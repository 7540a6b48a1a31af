package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// change is an entry of `git status --porcelain`. The path is from the root.
type change struct {
	staged, unstaged byte
	path             string
	// hidden: git status does not show it, and git stash does not save it.
	hidden bool
}

func (c change) untracked() bool { return c.staged == '?' }

// hasStagedContent is true if the index holds a version that HEAD lacks.
func (c change) hasStagedContent() bool {
	return strings.IndexByte("MAT", c.staged) >= 0 && !c.hidden && !c.unmerged()
}

func (c change) unmerged() bool {
	return c.staged == 'U' || c.unstaged == 'U' || c.staged == 'A' && c.unstaged == 'A'
}

// edited is true of a tracked file that differs from the index. An unstaged A is `git add -N`.
func (c change) edited() bool {
	return !c.unmerged() && (c.unstaged == 'M' || c.unstaged == 'T' || c.unstaged == 'A')
}

func (c change) onlyDeleted() bool {
	return strings.Trim(string([]byte{c.staged, c.unstaged}), " D") == ""
}

var statusQuestion = []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"}

func (r *repo) status(pathspecs ...string) []change {
	return changesIn(r.list(slices.Concat(statusQuestion, []string{"--"}, pathspecs)...))
}

func changesIn(entries []string) (changes []change) {
	for _, entry := range entries {
		if len(entry) >= len("XY p") {
			changes = append(changes, change{staged: entry[0], unstaged: entry[1], path: entry[3:]})
		}
	}
	return changes
}

const submoduleMode = "160000"

// indexEntry is a line of `git ls-files --stage -v`.
type indexEntry struct{ tag, mode, object, stage, path string }

func (r *repo) index(pathspecs ...string) (entries []indexEntry) {
	question := append([]string{"ls-files", "-z", "--stage", "-v", "--full-name", "--"}, pathspecs...)
	if len(pathspecs) == 0 {
		// The command may have asked git to take every pathspec literally.
		question = slices.Concat([]string{"--no-literal-pathspecs"}, question, []string{":/"})
	}
	for _, line := range r.list(question...) {
		info, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(info); len(fields) == 4 {
			entries = append(entries, indexEntry{fields[0], fields[1], fields[2], fields[3], path})
		}
	}
	return entries
}

func always() bool { return true }
func never() bool  { return false }

// work returns the changes with content that HEAD does not have there. A deleted file has none,
// and ignored files are not work. inSubmodules is asked only if there is one.
func (r *repo) work(inSubmodules func() bool, pathspecs ...string) []change {
	return append(slices.DeleteFunc(r.status(pathspecs...), change.onlyDeleted), r.hiddenWork(inSubmodules, pathspecs)...)
}

// hiddenWork is what git status does not show.
func (r *repo) hiddenWork(inSubmodules func() bool, pathspecs []string) (changes []change) {
	const assumedUnchanged = "h"
	for _, entry := range r.index(pathspecs...) {
		if entry.tag != assumedUnchanged && entry.mode != submoduleMode {
			continue
		}
		path := filepath.Join(r.root(), entry.path)
		switch info, err := os.Lstat(path); {
		case err != nil:
		case info.Mode().IsRegular() && r.line("hash-object", "--", path) != entry.object:
			changes = append(changes, change{' ', 'M', entry.path, true})
		case entry.mode == submoduleMode && files.Exists(filepath.Join(path, ".git")) && inSubmodules():
			inner := r.at(path)
			for _, c := range inner.work(always) {
				changes = append(changes, change{c.staged, c.unstaged, entry.path + "/" + c.path, true})
			}
			r.failure = cmp.Or(r.failure, inner.failure)
		}
	}
	return changes
}

// submodules returns the folders of those that are checked out.
func (r *repo) submodules(pathspecs ...string) (folders []string) {
	for _, entry := range r.index(pathspecs...) {
		if entry.mode == submoduleMode && files.Exists(filepath.Join(r.root(), entry.path, ".git")) {
			folders = append(folders, filepath.Join(r.root(), entry.path))
		}
	}
	return folders
}

// tree is the paths of a revision or the index: true for a file, false for a folder.
type tree map[string]bool

// tree returns the paths of a revision, or those of the index for "".
func (r *repo) tree(revision string) tree {
	var paths []string
	if revision == "" {
		for _, entry := range r.index() {
			paths = append(paths, entry.path)
		}
	} else {
		paths = gitcmd.Items(r.git.Line("ls-tree", "-r", "-z", "--name-only", "--full-tree", "--end-of-options", revision))
	}
	return treeOf(paths)
}

func treeOf(paths []string) tree {
	t := tree{}
	for _, path := range paths {
		for isFile := true; path != ""; path, isFile = parentOf(path), false {
			t[path] = isFile
		}
	}
	return t
}

// displaces reports whether writing the tree's files removes an untracked file.
func (t tree) displaces(path string) bool {
	if _, clash := t[path]; clash {
		return true
	}
	for path = parentOf(path); path != ""; path = parentOf(path) {
		if t[path] {
			return true
		}
	}
	return false
}

func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// canStash reports whether `git stash` would succeed here, and save all of work.
func (r *repo) canStash(work []change) bool {
	root := r.root()
	beyondStash := func(c change) bool {
		// Its own reset overwrites whatever stands where a deleted file was.
		reused := (c.staged == 'D' || c.unstaged == 'D') && (files.Exists(filepath.Join(root, c.path)) || !places.IsFolder(filepath.Join(root, parentOf(c.path))))
		return c.hidden || c.unmerged() || c.unstaged == 'A' || reused
	}
	// An untracked folder is listed as such only if it is a repository.
	isRepository := func(c change) bool { return strings.HasSuffix(c.path, "/") }
	return r.object("HEAD") != "" && !slices.ContainsFunc(work, isRepository) && !slices.ContainsFunc(slices.Concat(work, r.status(), r.work(never)), beyondStash)
}
