package git

import (
	"crypto/sha256"
	"hash"
	"slices"
	"strings"
)

// withoutCopy returns those of the commits whose patch is in no commit that the tips have in their place.
// One copy stands for one commit. A merge has no one patch, and so never has a copy.
func (o objects) withoutCopy(commits, tips []string) []string {
	if len(commits) == 0 {
		return nil
	}
	candidates, _ := o.git.AskWith(asInput(tips, commits), "rev-list", "--no-merges", "--stdin")
	if candidates == "" {
		return commits
	}
	waiting := map[string][]string{} // the commits of each patch
	o.eachPatch(commits, func(commit, patch string) bool {
		waiting[patch] = append(waiting[patch], commit)
		return false
	})
	copied := map[string]bool{}
	o.eachPatch(strings.Fields(candidates), func(_, patch string) bool {
		if originals := waiting[patch]; len(originals) > 0 {
			copied[originals[0]] = true
			waiting[patch] = originals[1:]
		}
		return len(copied) == len(commits)
	})
	return slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return copied[commit] })
}

// showPatches prints a line "commit ID PARENTS", the indented message, and the patch. It has one line
// of context, which is all that a rebase without a conflict is sure to leave as it was.
var showPatches = []string{
	"diff-tree", "--stdin", "--always", "--root", "--format=commit %H %P%n%w(0,1,1)%B", "--patch", "--unified=1",
	"--full-index", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none",
}

// eachPatch gives visit a fingerprint of each commit that is no merge, until it has seen enough.
// git's patch-id does not serve: it overlooks white space, unless git is 2.39 or newer.
func (o objects) eachPatch(commits []string, visit func(commit, patch string) (enough bool)) {
	var current *patch
	finish := func() bool {
		done := current
		current = nil
		return done != nil && visit(done.commit, string(done.sum.Sum(nil)))
	}
	err := o.git.Search(asInput(commits, nil), func(line string) bool {
		header, startsCommit := strings.CutPrefix(line, "commit ")
		if !startsCommit {
			if current != nil {
				current.add(line)
			}
			return false
		}
		if finish() {
			return true
		}
		if ids := strings.Fields(header); len(ids) <= 2 {
			current = &patch{commit: ids[0], sum: sha256.New()}
		}
		return false
	}, showPatches...)
	// After a failure the last patch may be cut short.
	if err == nil {
		finish()
	}
}

// patch sums up what a commit changes, byte for byte, but not at which line numbers.
// A commit that changes nothing is known by its message.
type patch struct {
	commit     string
	sum        hash.Hash
	hasChanges bool
	// blobs is the line that names the present file's two versions.
	blobs string
}

func (p *patch) add(line string) {
	switch {
	case line == "":
		return
	case strings.HasPrefix(line, "diff ") && !p.hasChanges:
		p.hasChanges = true
		p.sum.Reset()
	case strings.HasPrefix(line, "@@"):
		return
	case strings.HasPrefix(line, "index "):
		p.blobs = line
		return
	case strings.HasPrefix(line, "Binary files "):
		line = p.blobs
	}
	p.sum.Write([]byte(line + "\n"))
}
