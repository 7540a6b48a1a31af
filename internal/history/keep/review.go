package keep

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/guard/effect"
)

// NeedsReview reports whether the entry holds anything that the command may turn out not to lose.
func (k *Keeping) NeedsReview() bool {
	isUnsure := func(f effect.File) bool { return f.Certainty != effect.Sure }
	return k.entry != nil && (len(k.entry.Git) > 0 || slices.ContainsFunc(k.kept, isUnsure))
}

// Review takes out of the entry what the command has not lost after all, and deletes
// an entry that has nothing left. It must be called as soon as the command has ended.
func (k *Keeping) Review() {
	if !k.NeedsReview() {
		return
	}
	old := k.entry
	lostFiles := k.lostFiles()
	var lostGit []int
	for i, r := range old.Git {
		if left := stillLost(r, k.guessedGit[i]); len(left.Refs)+len(left.Staged) > 0 || len(r.Objects) > 0 && len(lostFiles) > 0 {
			left.Objects = r.Objects
			old.Git[i], lostGit = left, append(lostGit, i)
		}
	}
	current, _ := parseSlot(filepath.Split(old.folder))
	if len(lostFiles)+len(lostGit) > 0 && k.rewrite(lostFiles, lostGit) != nil {
		return
	}
	if current.hide() == nil {
		noteUse(filepath.Dir(old.folder), slot{used: -current.used, class: current.class})
		files.RemoveTree(current.hidden(), time.Time{})
	}
}

// lostFiles returns the indexes of the paths whose content is gone.
func (k *Keeping) lostFiles() (indexes []int) {
	for i, f := range k.kept {
		if f.Certainty == effect.Sure || !isInPlace(k.entry.copyOf(i), f.Path) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// isInPlace reports whether all of a kept file or tree is still at path.
func isInPlace(kept, path string) bool {
	same := true
	_ = filepath.WalkDir(kept, func(name string, entry fs.DirEntry, err error) error {
		keptInfo, keptErr := os.Lstat(name)
		present, presentErr := os.Lstat(path + name[len(kept):])
		same = err == nil && keptErr == nil && presentErr == nil &&
			(entry.IsDir() && present.IsDir() || identical(name, path+name[len(kept):], keptInfo, present))
		if !same {
			return fs.SkipAll
		}
		return nil
	})
	return same
}

// versionsInGit returns the objects that HEAD, the index and the newest stash have for these paths.
func versionsInGit(git *gitcmd.Git, names []string) map[string]bool {
	var question strings.Builder
	for _, name := range names {
		for _, holder := range []string{"HEAD", ":0", "refs/stash", "refs/stash^2", "refs/stash^3"} {
			question.WriteString(holder + ":" + name + "\n")
		}
	}
	objects := map[string]bool{}
	out, _ := git.AskWith(question.String(), "cat-file", "--batch-check=%(objectname)")
	for line := range strings.SplitSeq(out, "\n") {
		objects[line] = true
	}
	return objects
}

// stillLost returns the part of r that the repository no longer has in any form.
func stillLost(r effect.Repository, guessed bool) effect.Repository {
	lacks, _ := missing(r)
	git := gitIn(r)
	lacks.Refs = slices.DeleteFunc(lacks.Refs, func(ref effect.Ref) bool {
		_, notAncestor := git.Ask("merge-base", "--is-ancestor", ref.Object, string(ref.Name))
		return ref.Name != effect.StashRef && notAncestor == nil
	})
	if guessed && len(lacks.Staged) > 0 {
		var names []string
		for _, staged := range lacks.Staged {
			names = append(names, string(staged.Path))
		}
		safe := versionsInGit(git, names)
		lacks.Staged = slices.DeleteFunc(lacks.Staged, func(staged effect.Staged) bool { return safe[staged.Object] })
	}
	return lacks
}

// rewrite makes an entry of the same id from some parts of the first. They are linked,
// so that a kill meanwhile leaves the first one whole.
func (k *Keeping) rewrite(paths, repositories []int) error {
	old, e := k.entry, *k.entry
	e.folder = filepath.Join(filepath.Dir(old.folder), buildingPrefix+e.ID)
	e.Paths, e.Git, e.Bytes, e.Unreviewed = nil, nil, 0, false
	// The folder's name holds the time, and must differ from the first one's.
	e.Time = e.Time.Add(time.Nanosecond)
	err := os.Mkdir(e.folder, 0o700)
	var used int64
	take := func(from, to string) {
		bytes, blocks, failed := linkTree(from, to)
		e.Bytes, used, err = e.Bytes+bytes, used+blocks, cmp.Or(err, failed)
	}
	for _, i := range paths {
		take(old.copyOf(i), e.copyOf(len(e.Paths)))
		e.Paths = append(e.Paths, old.Paths[i])
	}
	for _, i := range repositories {
		take(old.packOf(i), e.packOf(len(e.Git)))
		e.Git = append(e.Git, old.Git[i])
	}
	_, _, _ = linkTree(filepath.Join(old.folder, manifestName), filepath.Join(e.folder, manifestName))
	if err != nil {
		files.RemoveTree(e.folder, time.Time{})
		return err
	}
	return k.store.finish(&e, used)
}

// linkTree gives all in a tree of the store a second name, and returns its size and the space that it takes.
func linkTree(from, to string) (bytes, used int64, err error) {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return 0, 0, err
	case info.Mode().IsRegular() && os.Link(from, to) == nil:
		return info.Size(), files.Blocks(info), nil
	case !info.IsDir():
		return info.Size(), files.Blocks(info), new(copier).copy(from, to, info)
	}
	entries, err := os.ReadDir(from)
	err = cmp.Or(err, os.Mkdir(to, 0o700))
	for _, entry := range entries {
		size, blocks, failed := linkTree(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		bytes, used, err = bytes+size, used+blocks, cmp.Or(err, failed)
	}
	return bytes, used + blockSize, cmp.Or(err, files.CopyAttributes(to, info))
}
