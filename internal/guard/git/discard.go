package git

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// discard is how a command overwrites the files and the index.
type discard struct {
	call
	// files and index say which of the two are overwritten, from the revision
	// source or, if that is empty, from the index.
	files, index bool
	source       string
	pathspecs    []string
	// sweeps names a command that takes the whole tree, and so is refused if that loses work.
	sweeps string
}

// workFile is a file that git may overwrite. git leaves those that it finds right, so it is not sure.
var workFile = effect.File{Fate: effect.Overwritten, Certainty: effect.Possible, IsWork: true}

func (r *repo) discarding(d discard) (e effect.Effect) {
	lost := r.lost(d)
	if d.files {
		e = effect.Of(workFile, r.inTheWay(d.source, d.pathspecs)...)
		for _, c := range lost {
			e.Add(effect.Of(workFile, filepath.Join(r.root(), c.path)))
		}
	}
	if d.index {
		// What is staged stays in the file too, unless that differs or goes as well.
		e.Add(r.staged(slices.DeleteFunc(slices.Clone(lost), func(c change) bool { return !d.files && c.unstaged == ' ' })))
	}
	if d.sweeps != "" {
		e.Harm = r.harmOfSweeping(d, lost)
	}
	if r.failure != "" && d.files && !r.failedWith("pathspec", "outside repository") {
		e.Err = errors.New(r.failure)
	}
	if d.HasUnknown {
		e.Add(anything(r, d.call))
	}
	return e
}

// lost returns the work that d overwrites: changes to tracked files, and the untracked files in its way.
func (r *repo) lost(d discard) []change {
	inSubmodules := func() bool {
		return d.Has("recurse-submodules") ||
			!d.Has("no-recurse-submodules") && r.line("config", "--type=bool", "submodule.recurse") == "true"
	}
	var written tree
	return slices.DeleteFunc(r.work(inSubmodules, d.pathspecs...), func(c change) bool {
		if !c.untracked() {
			return d.source == "" && !c.edited() && !c.unmerged()
		}
		if written == nil {
			written = r.writtenOverUntracked(d)
		}
		return c.hidden || !written.displaces(c.path)
	})
}

// writtenOverUntracked returns the part of the source that could meet an untracked file.
func (r *repo) writtenOverUntracked(d discard) tree {
	if d.source != "" && d.source != "HEAD" {
		return r.tree(d.source)
	}
	// Of HEAD and the index, that is only what status lists as deleted or of another type.
	var paths []string
	for _, c := range r.status(d.pathspecs...) {
		if c.staged == 'D' && d.source != "" || c.unstaged == 'D' {
			paths = append(paths, c.path)
		}
	}
	return treeOf(paths)
}

// inTheWay returns the files that checking out a revision overwrites although the index
// does not have them. git does that to ignored ones without a word.
func (r *repo) inTheWay(revision string, pathspecs []string) (paths []string) {
	var added []string
	if revision == "" || revision == "HEAD" {
		for _, c := range r.status(pathspecs...) {
			if c.staged == 'D' && revision != "" || c.unstaged == 'D' {
				added = append(added, c.path)
			}
		}
	} else {
		question := []string{"diff-index", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=D", revision, "--"}
		added = gitcmd.Items(r.git.Line(append(question, pathspecs...)...))
	}
	for _, name := range added {
		if obstacle := r.obstacleTo(name); obstacle != "" {
			paths = append(paths, obstacle)
		}
	}
	return slices.Compact(paths)
}

// obstacleTo returns what stands at a path from the root, or in the place of a folder above it.
func (r *repo) obstacleTo(name string) string {
	path := r.root()
	for element := range strings.SplitSeq(name, "/") {
		path = filepath.Join(path, element)
		info, err := os.Lstat(path)
		if err != nil {
			return ""
		}
		if !info.IsDir() {
			return path
		}
	}
	if files.Exists(filepath.Join(path, ".git")) {
		return "" // a submodule, which git leaves
	}
	return path
}

// staged returns the loss of what the index holds for these changes.
func (r *repo) staged(changes []change) (e effect.Effect) {
	wanted := map[string]bool{}
	for _, c := range changes {
		if c.hasStagedContent() {
			wanted[c.path] = true
		}
	}
	if len(wanted) == 0 {
		return e
	}
	lost := r.inGit()
	for _, entry := range r.index() {
		if wanted[entry.path] && entry.mode != submoduleMode {
			lost.Staged = append(lost.Staged, effect.Staged{Path: effect.Path(entry.path), Mode: entry.mode, Object: entry.object})
		}
	}
	if lost.Staged != nil {
		e.Git = append(e.Git, lost)
	}
	return e
}

func (r *repo) harmOfSweeping(d discard, lost []change) *effect.Harm {
	// From the index, git stops at a conflict unless it is told which side to take.
	work := slices.DeleteFunc(slices.Clone(lost), func(c change) bool { return d.source == "" && c.unmerged() })
	if len(work) == 0 {
		return r.harmOfLosing(d.sweeps, nil)
	}
	harm := r.harmOfLosing(d.sweeps, r.inNoCommit(work, r.takenBy(d)))
	switch {
	case harm == nil || r.failure != "":
	case slices.ContainsFunc(work, change.untracked) || r.inTheWay(d.source, d.pathspecs) != nil || !r.canStash(work):
	case !d.index && d.source != "":
		// A stash cannot leave the index alone and still take all that this overwrites.
	default:
		// With the work put aside, the same command has nothing left to lose.
		harm.Safer = [][]string{stashFor(d), d.words}
	}
	return harm
}

// takenBy says which commits d leaves behind, since those cannot vouch for a file.
func (r *repo) takenBy(d discard) taking {
	t := taking{index: d.index, head: d.source}
	switch {
	case d.pathspecs != nil:
		t.head = "HEAD"
	case d.words[0] == "reset":
		t.branches = []string{r.git.Line("symbolic-ref", "--quiet", "HEAD")}
	case d.Has("orphan"):
		t.head = ""
	}
	for _, ref := range r.branchesNamed(d.Last("B", "C", "force-create").Value) {
		t.branches = append(t.branches, string(ref.Name))
	}
	return t
}

func stashFor(d discard) []string {
	save := []string{"stash", "push"}
	if !d.index {
		save = append(save, "--keep-index")
	}
	if d.pathspecs != nil {
		save = slices.Concat(save, []string{"--"}, d.pathspecs)
	}
	return save
}

// isWholeTree reports whether the pathspecs name the root, or all that `*` gives there.
func (r *repo) isWholeTree(pathspecs []string) bool {
	if len(pathspecs) == 0 {
		return false
	}
	root, prefix := r.location()
	if root == "" {
		return slices.Contains(pathspecs, ".")
	}
	names, excludes := map[string]bool{}, 0
	for _, spec := range pathspecs {
		from := prefix
		if rest, top := cutAnyPrefix(spec, ":/", ":(top)"); top {
			from, spec = "", rest
		} else if _, exclude := cutAnyPrefix(spec, ":!", ":^", ":(exclude)"); exclude {
			excludes++
		} else if path.IsAbs(spec) && places.SamePath(places.Real("", spec), root) {
			return true
		}
		name := path.Join(from, strings.TrimPrefix(spec, ":"), ".")
		if name == "." || name == "*" || name == "**" {
			return true
		}
		names[name] = true
	}
	return excludes == len(pathspecs) && prefix == "" || places.NamesEveryVisibleEntry(root, names)
}
