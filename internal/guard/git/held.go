package git

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/guard/effect"
)

// lastingRefs are the refs that hold a commit for good. A reflog does not, since it expires.
var lastingRefs = []string{"refs/heads/", "refs/tags/", "refs/remotes/"}

// taking says what a command takes besides the files, as far as that decides what is left of them.
type taking struct {
	// index: the staged versions go too.
	index bool
	// head is the revision that HEAD will be, or "" for none.
	head string
	// branches are the refs that get another commit.
	branches []string
}

// survivors returns the commits whose history is still there after the command.
func (r *repo) survivors(o objects, t taking) []string {
	tips := o.tips(lastingRefs, t.branches...)
	tips = append(tips, strings.Fields(o.git.Line("rev-list", "--walk-reflogs", effect.StashRef, "--"))...)
	if head := r.object(t.head + "^{commit}"); t.head != "" && head != "" {
		tips = append(tips, head)
	}
	return tips
}

// inNoCommit returns the part of the work that is really lost: where the file, or the staged
// version if that goes too, has bytes that no surviving commit holds, and no merge of them makes.
func (r *repo) inNoCommit(work []change, t taking) []change {
	if len(work) == 0 || r.failure != "" {
		return work
	}
	o := r.objects()
	versions := r.versionsOf(o, work, t.index)
	var blobs []string
	for _, ofFile := range versions {
		blobs = append(blobs, ofFile...)
	}
	survivors := r.survivors(o, t)
	held := o.heldBy(survivors, blobs)
	isHeld := func(c change, remade string) bool {
		return !slices.ContainsFunc(versions[c.path], func(blob string) bool {
			isRemade := blob != unknownBlob && blob == remade
			return !held[blob] && !isRemade
		})
	}
	// Merging is slow, so it is tried only for what is left.
	left := slices.DeleteFunc(slices.Clone(work), func(c change) bool { return isHeld(c, unknownBlob) })
	remade := r.remadeByMerging(o, survivors, left)
	return slices.DeleteFunc(left, func(c change) bool { return isHeld(c, remade[c.path]) })
}

// versionsOf returns the blobs that go with the work, by path.
func (r *repo) versionsOf(o objects, work []change, withIndex bool) map[string][]string {
	indexed := map[string][]string{}
	for _, entry := range r.index() {
		indexed[entry.path] = append(indexed[entry.path], entry.object)
	}
	versions := map[string][]string{}
	var paths []string
	for _, c := range work {
		inSubmodule := c.hidden && indexed[c.path] == nil
		switch {
		case inSubmodule:
			// What the command does to a submodule's own commits is not known.
			versions[c.path] = []string{unknownBlob}
		case withIndex && c.hasStagedContent(), withIndex && c.unmerged():
			versions[c.path] = indexed[c.path]
		}
		paths = append(paths, c.path)
	}
	for path, blob := range o.blobsOf(paths) {
		versions[path] = append(versions[path], blob)
	}
	return versions
}

// holdsStashes reports whether all that is in the stashes is in other commits too.
func (r *repo) holdsStashes(stashes []string) bool {
	o := r.objects()
	tips := append(o.tips(lastingRefs), strings.Fields(r.object("HEAD"))...)
	return o.holdsFilesOf(tips, stashes)
}
