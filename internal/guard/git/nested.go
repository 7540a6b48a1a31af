package git

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// wholeFolder is a work tree that git deletes, unless it finds work there and is not forced.
var wholeFolder = effect.File{Certainty: effect.Possible}

func submodule(r *repo, c call) (e effect.Effect) {
	switch c.Operand(0, "status") {
	case "status", "summary", "init", "sync", "set-url", "set-branch":
		return e
	case "deinit":
		return effect.Of(wholeFolder, r.submodules(c.Operands[1:]...)...)
	}
	// The checkpoint of a work tree holds the files of its submodules.
	e = r.anyFile()
	e.Add(r.stagedInSubmodules())
	return e
}

func (r *repo) stagedInSubmodules() (e effect.Effect) {
	for _, folder := range r.submodules() {
		inner := r.at(folder)
		e.Add(inner.anyStaged())
		e.Add(inner.stagedInSubmodules())
	}
	return e
}

// worktree keeps one that is removed, git's record of it, and the objects that only this names.
func worktree(r *repo, c call) (e effect.Effect) {
	if len(c.Operands) != 2 || c.Operands[0] != "remove" {
		return e
	}
	named := places.Real(cmp.Or(r.folder(), r.git.Dir), c.Operands[1])
	for line := range strings.SplitSeq(r.line("worktree", "list", "--porcelain"), "\n") {
		folder, found := strings.CutPrefix(line, "worktree ")
		isMeant := folder == named || strings.HasSuffix(folder, "/"+c.Operands[1])
		if !found || !isMeant || places.IsFolder(filepath.Join(folder, ".git")) {
			continue
		}
		inner, lost := r.at(folder), r.inGit()
		e.Add(effect.Of(wholeFolder, folder, string(inner.inGit().Dir)))
		lost.Objects = strings.Fields(inner.object("HEAD"))
		for _, part := range inner.staged(inner.status()).Git {
			for _, staged := range part.Staged {
				lost.Objects = append(lost.Objects, staged.Object)
			}
		}
		e.Git = append(e.Git, lost)
	}
	return e
}
