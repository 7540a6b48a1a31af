package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// A file that git wrote in a merge is no work if merging committed versions makes it again. git's own record
// of what it wrote, AUTO_MERGE, proves nothing: it may be left from a stash, or from a merge into staged work.

// sides are the three versions that a merge starts from, in the order of `git merge-file`.
type sides [3]string

const (
	ours = iota
	base
	theirs
)

// markers start the lines of a conflict that name each side.
var markers = sides{ours: "<<<<<<< ", base: "||||||| ", theirs: ">>>>>>> "}

// sideOfStage reads the stages that the index has for an unmerged file.
var sideOfStage = map[string]int{"1": base, "2": ours, "3": theirs}

// The command waits, and each file takes five runs of git.
const mostFilesMerged = 100

// remadeByMerging returns, by path, the blob that a merge makes of versions from the history of the tips.
// It has none for a file that no stopped operation has merged.
func (r *repo) remadeByMerging(o objects, tips []string, work []change) map[string]string {
	merges := r.mergesOf(o, work)
	if len(merges) == 0 || len(merges) > mostFilesMerged {
		return nil
	}
	// A side that lacks the file is merged as an empty one.
	present := func(blobs sides) []string { return strings.Fields(strings.Join(blobs[:], " ")) }
	var all []string
	for _, blobs := range merges {
		all = append(all, present(blobs)...)
	}
	held := o.heldBy(tips, all)
	remade := map[string]string{}
	for path, blobs := range merges {
		if !slices.ContainsFunc(present(blobs), func(blob string) bool { return !held[blob] }) {
			remade[path] = o.merge(blobs, labelsIn(filepath.Join(o.root, path)))
		}
	}
	return remade
}

// mergesOf returns, by path, the blobs that git may have merged into the work.
func (r *repo) mergesOf(o objects, work []change) map[string]sides {
	// The index knows the sides of a conflict, also across a rename.
	conflicts := map[string]sides{}
	for _, entry := range r.index() {
		if side, isUnmerged := sideOfStage[entry.stage]; isUnmerged {
			blobs := conflicts[entry.path]
			blobs[side] = entry.object
			conflicts[entry.path] = blobs
		}
	}
	var trees [len(sides{})]map[string]string
	if slices.ContainsFunc(work, change.hasStagedContent) {
		for side, commit := range o.commitsBeingMerged() {
			trees[side] = o.filesOf(commit)
		}
	}
	merges := map[string]sides{}
	for _, c := range work {
		blobs := sides{trees[ours][c.path], trees[base][c.path], trees[theirs][c.path]}
		switch {
		case c.unmerged():
			merges[c.path] = conflicts[c.path]
		case c.hasStagedContent() && blobs[base] != blobs[theirs]:
			merges[c.path] = blobs
		}
	}
	return merges
}

// commitsBeingMerged returns nil if no operation has stopped.
func (o objects) commitsBeingMerged() []string {
	exists := func(name string) bool { return o.git.Line("rev-parse", "--verify", "--quiet", name) != "" }
	switch {
	case exists("MERGE_HEAD"):
		return []string{ours: "HEAD", base: o.git.Line("merge-base", "HEAD", "MERGE_HEAD"), theirs: "MERGE_HEAD"}
	case exists("CHERRY_PICK_HEAD"):
		return []string{ours: "HEAD", base: "CHERRY_PICK_HEAD^", theirs: "CHERRY_PICK_HEAD"}
	case exists("REVERT_HEAD"):
		return []string{ours: "HEAD", base: "REVERT_HEAD", theirs: "REVERT_HEAD^"}
	case exists("REBASE_HEAD"):
		// It comes last, since git can leave it behind.
		return []string{ours: "HEAD", base: "REBASE_HEAD^", theirs: "REBASE_HEAD"}
	}
	return nil
}

// filesOf returns the blobs of a commit, by path.
func (o objects) filesOf(commit string) map[string]string {
	blobs := map[string]string{}
	for item := range strings.SplitSeq(o.git.Line("ls-tree", "-r", "-z", "--full-tree", commit), "\x00") {
		// An item is "MODE TYPE OBJECT<tab>PATH".
		if info, path, found := strings.Cut(item, "\t"); found {
			blobs[path] = info[strings.LastIndexByte(info, ' ')+1:]
		}
	}
	return blobs
}

// labelsIn returns the names that a file's conflict markers give to the sides. Each operation words them its own way.
func labelsIn(path string) (labels sides) {
	text, _ := files.Read(path)
	for line := range strings.Lines(string(text)) {
		for side, marker := range markers {
			if label, found := strings.CutPrefix(line, marker); found {
				labels[side] = strings.TrimRight(label, "\r\n")
			}
		}
	}
	return labels
}

// merge returns the blob that merging the blobs makes. Unlike `git merge-tree`, it
// writes nothing into the repository, and runs no merge driver.
func (o objects) merge(blobs, labels sides) string {
	dir, err := os.MkdirTemp("", "agentsh-merge-")
	if err != nil {
		return unknownBlob
	}
	defer func() { _ = os.RemoveAll(dir) }()
	question := []string{"merge-file", "--quiet"}
	var paths sides
	for side, name := range (sides{ours: "ours", base: "base", theirs: "theirs"}) {
		paths[side] = filepath.Join(dir, name)
		if o.copyBlob(blobs[side], paths[side]) != nil {
			return unknownBlob
		}
		question = append(question, "-L", labels[side])
	}
	// The status counts the conflicts. A failure, as for a binary file, leaves our side as the result.
	_, _ = o.git.Ask(append(question, paths[:]...)...)
	return o.git.Line("hash-object", "--no-filters", "--", paths[ours])
}

// copyBlob writes a blob to a file, which is empty if there is none.
func (o objects) copyBlob(blob, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if blob != "" {
		err = o.git.Run(nil, file, "cat-file", "blob", blob)
	}
	return errors.Join(err, file.Close())
}
