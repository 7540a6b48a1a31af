package git

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// anything is the effect of a command that is not understood: every changed and untracked
// file, what is staged, and the ignored files that it might put others in the place of.
func anything(r *repo, c call) effect.Effect { return r.guess(c, true) }

// merge serves for the commands that bring in other commits. They stop at an untracked
// file in their way, unless they are told to give up, which resets the tree.
func merge(r *repo, c call) effect.Effect {
	resets := cmdline.Syntax{Valued: "x", Long: "abort skip exec= autostash"}.Parse(c.words[1:]).Has("abort", "skip", "x", "exec")
	return r.guess(c, resets)
}

// guess lists the files by their worth, since undo may not have room for all its guesses.
func (r *repo) guess(c call, withUntracked bool) (e effect.Effect) {
	all := changesIn(r.list(append(slices.Clone(statusQuestion), "--ignored=matching")...))
	if r.failure != "" {
		return e
	}
	var changed, untracked, ignored []string
	for _, change := range slices.Concat(all, r.hiddenWork(always, nil)) {
		isFolder := strings.HasSuffix(change.path, "/")
		switch {
		case change.ignored() && !isFolder:
			ignored = append(ignored, change.path)
		case change.untracked() && withUntracked && !isFolder:
			untracked = append(untracked, change.path)
		case !change.ignored() && !change.untracked():
			// Something else may stand where a deleted file was.
			changed = append(changed, change.path)
		}
	}
	like := effect.File{Fate: effect.Overwritten, IsWork: true, Root: r.root()}
	e = effect.Of(like, r.absolute(changed)...)
	for _, revision := range r.revisionsOf(c) {
		e.Add(effect.Of(like, r.inTheWay(revision, nil)...))
	}
	e.Add(effect.Of(like, r.namedFiles(c)...))
	like.IsWork = false
	const mostIgnored = 200 // more are a build's
	e.Add(effect.Of(like, r.absolute(slices.Concat(untracked, byDepth(ignored)[:min(len(ignored), mostIgnored)]))...))
	e.Add(r.staged(all))
	return e.AtMost(effect.Guessed)
}

// byDepth puts first the names near the root, where .env and its like are.
func byDepth(paths []string) []string {
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
}

// revisionsOf returns those whose files the command may check out: the ones that it names,
// and the ones that git goes by when it names none.
func (r *repo) revisionsOf(c call) (revisions []string) {
	const mostOperands = 8
	words := []string{"ORIG_HEAD", "REBASE_HEAD", "@{-1}"}
	for _, operand := range c.Operands[:min(len(c.Operands), mostOperands)] {
		// The end of a range, and `pull REMOTE BRANCH`.
		words = append(words, operand[strings.LastIndex(operand, "..")+1:], c.Operands[0]+"/"+operand)
	}
	if upstream := r.object("@{upstream}"); upstream != "" {
		words = append(words, upstream)
	}
	var question strings.Builder
	for _, word := range words {
		question.WriteString(strings.TrimLeft(word, ".") + "^{tree}\n")
	}
	// One question for all. It answers with the bare object only for those that exist.
	out, _ := r.git.AskWith(question.String(), "cat-file", "--batch-check=%(objectname)")
	for line := range strings.SplitSeq(out, "\n") {
		if line != "" && !strings.Contains(line, " ") && !slices.Contains(revisions, line) {
			revisions = append(revisions, line)
		}
	}
	return revisions
}

// namedFiles returns the files that the arguments name, such as the target of `git mv -f`, ignored or not.
func (r *repo) namedFiles(c call) (paths []string) {
	for _, word := range c.words[1:] {
		if _, value, attached := strings.Cut(word, "="); attached && cmdline.IsOption(word) {
			word = value
		}
		if !filepath.IsAbs(word) {
			word = filepath.Join(r.folder(), word)
		}
		if _, err := files.Regular(word); err == nil {
			paths = append(paths, places.Real("", word))
		}
	}
	return paths
}
