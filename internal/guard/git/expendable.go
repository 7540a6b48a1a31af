package git

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// Paths are real paths that a command takes away, each with all that it holds.
type Paths []string

func (p Paths) take(path string) bool {
	return slices.ContainsFunc(p, func(gone string) bool { return files.Within(path, gone) })
}

// touch reports whether a folder, or anything in it, is taken.
func (p Paths) touch(dir string) bool {
	return p.take(dir) || slices.ContainsFunc(p, func(gone string) bool { return files.Within(gone, dir) })
}

// IsExpendable reports whether the history of the repository at root can go without a loss, together with
// what else is gone. That is so if its remotes have all of it, or if there is nothing to have.
func IsExpendable(root string, gone Paths, env []string) bool {
	gitDir := filepath.Join(root, ".git")
	environ := (&gitcmd.Git{Env: env}).Environ()
	if namesRepository(environ) || !holdsOnlyHistory(gitDir) {
		return false
	}
	own := objectsIn(gitDir, root, environ)
	remotes := own.elsewhere(append(Paths{gitDir}, gone...))
	o := objectsIn(gitDir, root, append(environ, remotes.variable()))
	if !o.hasOnlyCommitsOf(remotes) || !o.hasOnlyTagsOf(remotes, gitDir) {
		return false
	}
	// git status would run the repository's filters, so the files are compared here.
	r := &repo{git: o.git}
	index := slices.DeleteFunc(r.index(), func(entry indexEntry) bool { return entry.mode == submoduleMode })
	if r.failure != "" {
		return false
	}
	return o.losesNoFile(remotes, index, gone) && o.losesNothingStaged(remotes, index, gone)
}

// ordinaryEntries are those of .git that hold commits, the index, or git's own bookkeeping. Any other may be
// work: that of a submodule or a linked worktree, a merge that is under way, or another tool's.
var ordinaryEntries = []string{
	"HEAD", "ORIG_HEAD", "FETCH_HEAD", "REBASE_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "config", "description",
	"index", "info", "logs", "objects", "packed-refs", "refs", "reftable", "shallow",
}

// holdsOnlyHistory is false too if .git is a file or a link, which says that the history is shared.
func holdsOnlyHistory(gitDir string) bool {
	info, err := os.Lstat(gitDir)
	if err != nil || !info.IsDir() {
		return false
	}
	others, err := filesBelow(gitDir, func(name string, _ fs.FileMode) bool {
		isSampleHook := parentOf(name) == "hooks" && strings.HasSuffix(name, ".sample")
		return isSampleHook || slices.Contains(ordinaryEntries, name)
	})
	return err == nil && len(others) == 0
}

// filesBelow returns all in a folder that is no folder itself, by its path from there, but for what is skipped.
func filesBelow(dir string, skip func(name string, kind fs.FileMode) bool) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		switch skipped := skip(name, entry.Type()); {
		case skipped && entry.IsDir():
			return fs.SkipDir
		case !skipped && !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// hasOnlyCommitsOf counts the stashes and the reflogs too, since they go with the rest.
func (o objects) hasOnlyCommitsOf(remotes elsewhere) bool {
	listed, err := o.git.AskWith(asInput(nil, remotes.tips), "rev-list", "--all", "--reflog", "--stdin")
	// Each rebase leaves one more version of a commit in the reflog, and one copy serves for them all.
	for onlyHere := strings.Fields(listed); len(onlyHere) > 0; {
		left := o.withoutCopy(onlyHere, remotes.tips)
		if len(left) == len(onlyHere) {
			return false
		}
		onlyHere = left
	}
	return err == nil
}

// hasOnlyTagsOf looks at the refs that are more than a name for a commit, such as a tag with a message.
func (o objects) hasOnlyTagsOf(remotes elsewhere, gitDir string) bool {
	refs, err := o.git.Ask("for-each-ref", "--format=%(objecttype) %(objectname) %(refname) %(taggeremail:trim)")
	for line := range strings.Lines(refs) {
		fields := append(strings.Fields(line), "")
		kind, object, name, tagger := fields[0], fields[1], fields[2], fields[3]
		if kind == "commit" || slices.Contains(remotes.tips, object) {
			continue
		}
		// git has no record of a remote's tags. But a clone packs those that it gets, and a new one is a file.
		isPacked := !files.Exists(filepath.Join(gitDir, name))
		wasCloned := remotes.clonedFromHost && isPacked && tagger != "" && !strings.EqualFold(tagger, ownEmail(o.git))
		if !wasCloned {
			return false
		}
	}
	return err == nil
}

// losesNoFile reports whether the remotes have each file that is gone. Ignored files count too,
// unless a tool can rebuild them.
func (o objects) losesNoFile(remotes elsewhere, index []indexEntry, gone Paths) bool {
	paths, err := filesBelow(o.root, func(name string, kind fs.FileMode) bool {
		path := filepath.Join(o.root, name)
		return name == ".git" || !gone.touch(path) || places.IsRebuildable(path, kind)
	})
	if err != nil {
		return false
	}
	// A tracked file counts wherever it lies.
	for _, entry := range index {
		if gone.take(filepath.Join(o.root, entry.path)) {
			paths = append(paths, entry.path)
		}
	}
	slices.Sort(paths)
	return o.holdsAll(remotes.tips, slices.Collect(maps.Values(o.blobsOf(slices.Compact(paths)))))
}

// losesNothingStaged reports whether each staged version is on a remote, or in a file that stays.
func (o objects) losesNothingStaged(remotes elsewhere, index []indexEntry, gone Paths) bool {
	var blobs, paths []string
	for _, entry := range index {
		blobs = append(blobs, entry.object)
	}
	held := o.heldBy(remotes.tips, blobs)
	onlyHere := slices.DeleteFunc(slices.Clone(index), func(entry indexEntry) bool { return held[entry.object] })
	for _, entry := range onlyHere {
		if !gone.take(filepath.Join(o.root, entry.path)) {
			paths = append(paths, entry.path)
		}
	}
	staying := o.blobsOf(paths)
	return !slices.ContainsFunc(onlyHere, func(entry indexEntry) bool { return staying[entry.path] != entry.object })
}
