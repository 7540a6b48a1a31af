package git

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// objects answers what a repository's commits hold. It runs no program that the repository names, and
// fetches nothing. Where git fails or takes too long, the answer is that a thing is not held.
type objects struct {
	git  *gitcmd.Git
	root string
}

func (r *repo) objects() objects {
	return objectsIn(r.git.Line("rev-parse", "--absolute-git-dir"), r.root(), r.git.Environ())
}

// objectsIn works at the root, which is "" if the repository has no files.
func objectsIn(gitDir, root string, env []string) objects {
	git := &gitcmd.Git{
		Dir:     root,
		Globals: []string{"--git-dir", gitDir, "--no-replace-objects", "-c", "core.fsmonitor="},
		// A partial clone fetches what it lacks. A git that does not know the first variable stops at the second.
		Env: slices.Concat(env, []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="}),
	}
	if root != "" {
		git.Globals = append(git.Globals, "--work-tree", root)
	}
	return objects{git, root}
}

// tips returns the objects of the refs with these prefixes, but for the refs in except.
func (o objects) tips(prefixes []string, except ...string) (tips []string) {
	question := append([]string{"for-each-ref", "--format=%(objectname) %(refname) %(symref)"}, prefixes...)
	for line := range strings.Lines(o.git.Line(question...)) {
		// A symbolic ref has a third field, and holds nothing by itself.
		fields := strings.Fields(line)
		if len(fields) == 2 && !slices.Contains(except, fields[1]) {
			tips = append(tips, fields[0])
		}
	}
	return tips
}

// asInput lists revisions for git's --stdin: those whose history is wanted, and those whose history is not.
func asInput(wanted, unwanted []string) string {
	var input strings.Builder
	for _, revision := range wanted {
		input.WriteString(revision + "\n")
	}
	for _, revision := range unwanted {
		input.WriteString("^" + revision + "\n")
	}
	return input.String()
}

var listObjects = []string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any"}

// heldBy returns those of the blobs that the history of the tips holds, under any name.
// The empty one has no byte to lose, and so always counts as held.
func (o objects) heldBy(tips, blobs []string) map[string]bool {
	empty := o.git.Line("hash-object", "--stdin")
	held := o.foundIn(tips, slices.DeleteFunc(slices.Clone(blobs), func(blob string) bool { return blob == empty }))
	if empty != unknownBlob {
		held[empty] = true
	}
	return held
}

// foundIn searches the history of the tips for the blobs.
func (o objects) foundIn(tips, blobs []string) map[string]bool {
	// New work is mostly no object yet, and then there is no need to search.
	blobs = slices.DeleteFunc(slices.Clone(blobs), func(blob string) bool { return blob == unknownBlob })
	existing, _ := o.git.AskWith(asInput(blobs, nil), append(listObjects, "--ignore-missing", "--stdin")...)
	sought := map[string]bool{}
	for blob := range strings.FieldsSeq(existing) {
		sought[blob] = true
	}
	held := map[string]bool{}
	if len(sought) == 0 {
		return held
	}
	_ = o.git.Search(asInput(tips, nil), func(object string) bool {
		if sought[object] {
			held[object] = true
		}
		return len(held) == len(sought)
	}, append(listObjects, "--in-commit-order", "--stdin")...)
	return held
}

// holdsAll reports whether the history of the tips holds each of the blobs.
func (o objects) holdsAll(tips, blobs []string) bool {
	held := o.heldBy(tips, blobs)
	return !slices.ContainsFunc(blobs, func(blob string) bool { return !held[blob] })
}

// holdsFilesOf reports whether the history of the tips holds every file in the history of the commits.
func (o objects) holdsFilesOf(tips, commits []string) bool {
	// git compares only with the commits at which the two histories meet, so it lists too much.
	listed, err := o.git.AskWith(asInput(commits, tips), "rev-list", "--objects", "--no-object-names", "--stdin")
	if err != nil {
		return false
	}
	typed, err := o.git.AskWith(listed, "cat-file", "--batch-check=%(objecttype) %(objectname)")
	var blobs []string
	for line := range strings.SplitSeq(typed, "\n") {
		if blob, isBlob := strings.CutPrefix(line, "blob "); isBlob {
			blobs = append(blobs, blob)
		}
	}
	return err == nil && o.holdsAll(tips, blobs)
}

// unknownBlob stands for content that was not read. No commit holds it.
const unknownBlob = ""

// The command waits while files are read, and each symbolic link takes a run of git.
const (
	mostBytesRead = 512 << 20
	mostLinksRead = 100
)

// blobsOf returns the blob of each file, by its path from the root. One that does not exist is left out.
func (o objects) blobsOf(paths []string) map[string]string {
	blobs := map[string]string{}
	var regular []string
	var bytes, links int64
	for _, path := range paths {
		info, err := os.Lstat(filepath.Join(o.root, path))
		if os.IsNotExist(err) {
			continue
		}
		blobs[path] = unknownBlob
		switch {
		case err != nil:
		case info.Mode().Type() == os.ModeSymlink && links < mostLinksRead:
			links++
			blobs[path] = o.blobOfLink(path)
		case strings.ContainsAny(path, "\"\r\n"):
			// git would read the line as another name.
		case info.Mode().IsRegular() && bytes+info.Size() <= mostBytesRead:
			bytes += info.Size()
			regular = append(regular, path)
		}
	}
	// git's own conversions, as of line endings, apply. A filter is a program, and may leave something out.
	plain, filtered := o.byFilter(regular)
	maps.Copy(blobs, o.hash(plain))
	maps.Copy(blobs, o.hash(filtered, "--no-filters"))
	return blobs
}

func (o objects) blobOfLink(path string) string {
	target, err := os.Readlink(filepath.Join(o.root, path))
	if err != nil {
		return unknownBlob
	}
	blob, _ := o.git.AskWith(target, "hash-object", "--stdin")
	return blob
}

// byFilter splits paths into those that surely have no filter, and the others.
func (o objects) byFilter(paths []string) (plain, filtered []string) {
	if len(paths) == 0 {
		return nil, nil
	}
	answer, _ := o.git.AskWith(strings.Join(paths, "\x00"), "check-attr", "-z", "--stdin", "filter")
	// Each path gets three fields: itself, the attribute, and its value.
	fields := strings.Split(answer, "\x00")
	for i, path := range paths {
		if at := 3*i + 2; at < len(fields) && fields[at] == "unspecified" {
			plain = append(plain, path)
		} else {
			filtered = append(filtered, path)
		}
	}
	return plain, filtered
}

// hash leaves out the files from the first one on that git cannot read.
func (o objects) hash(paths []string, options ...string) map[string]string {
	if len(paths) == 0 {
		return nil
	}
	question := append([]string{"hash-object", "--stdin-paths"}, options...)
	answer, _ := o.git.AskWith(strings.Join(paths, "\n"), question...)
	blobs := map[string]string{}
	for i, blob := range strings.Fields(answer) {
		blobs[paths[i]] = blob
	}
	return blobs
}
