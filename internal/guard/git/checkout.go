package git

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// These leave out the options that merge, such as -m and --conflict, so that those keep more.
const (
	commonOptions = " quiet progress recurse-submodules"
	pathOptions   = " patch pathspec-from-file= pathspec-file-nul ours theirs overlay ignore-skip-worktree-bits"
	branchOptions = " force orphan= detach track guess overwrite-ignore ignore-other-worktrees"
)

var (
	resetSyntax = cmdline.Syntax{
		Flags: "qpN", Long: "hard soft mixed merge keep patch refresh intent-to-add pathspec-from-file= pathspec-file-nul" + commonOptions,
	}
	checkoutSyntax = cmdline.Syntax{Flags: "qfptld23", Valued: "bB", Long: branchOptions + pathOptions + commonOptions}
	switchSyntax   = cmdline.Syntax{Flags: "qftd", Valued: "cC", Long: "force-create= discard-changes create=" + branchOptions + commonOptions}
	restoreSyntax  = cmdline.Syntax{Flags: "qpSW23", Valued: "s", Long: "source= staged worktree ignore-unmerged" + pathOptions + commonOptions}
	rmSyntax       = cmdline.Syntax{Flags: "fnrq", Long: "force cached dry-run quiet ignore-unmatch sparse pathspec-from-file= pathspec-file-nul"}
)

// revision returns what a word stands for where git takes a branch, or "". A name that
// only a remote has stands for that remote's branch.
func (r *repo) revision(word string) string {
	switch {
	case word == "HEAD":
		return word
	case word == "-":
		word = "@{-1}"
	case strings.Contains(word, "..."):
		from, to, _ := strings.Cut(word, "...")
		return r.git.Line("merge-base", cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
	}
	if object := r.object(word); object != "" {
		return object
	}
	if remote := strings.Fields(r.git.Line("for-each-ref", "--format=%(objectname)", "refs/remotes/*/"+word)); len(remote) == 1 {
		return remote[0]
	}
	return ""
}

// forced is the effect of a command that makes the files and the index those of a target.
func (r *repo) forced(what string, c call, target string) effect.Effect {
	source := target
	// reset takes its target as git's other commands do. With no work to lose, a wrong one does no harm.
	if c.words[0] != "reset" || len(r.work(never)) > 0 {
		source = r.revision(target)
	}
	if source == "" {
		return anything(r, c)
	}
	return r.discarding(discard{call: c, files: true, index: true, source: source, sweeps: what})
}

// careful is the effect of a change of branch that stops at any work in its way, but not at ignored files.
func (r *repo) careful(c call, target string) effect.Effect {
	source := r.revision(target)
	switch {
	case c.HasUnknown || source == "":
		return anything(r, c)
	case source == "HEAD":
		return effect.Effect{}
	}
	return effect.Of(workFile, r.inTheWay(source, nil)...)
}

func reset(r *repo, c call) effect.Effect {
	switch c.Last("hard", "soft", "mixed", "merge", "keep").Name {
	case "hard":
		return r.forced("git reset --hard", c, c.Operand(0, "HEAD"))
	case "merge", "keep":
		return anything(r, c)
	case "soft":
		return effect.Effect{}
	}
	pathspecs := c.Operands
	if len(pathspecs) > 0 && c.BeforeDashes != 0 && r.object(pathspecs[0]) != "" {
		pathspecs = pathspecs[1:]
	}
	return r.discarding(discard{call: c, index: true, source: "HEAD", pathspecs: pathspecs})
}

func switchBranch(r *repo, c call) effect.Effect {
	e := r.branchesLost(c.Last("C", "force-create").Value)
	if c.Has("f", "force", "discard-changes") {
		e.Add(r.forced("git switch --force", c, c.Operand(0, "HEAD")))
	} else {
		e.Add(r.careful(c, c.Operand(0, "HEAD")))
	}
	return e
}

func checkout(r *repo, c call) effect.Effect {
	target, pathspecs := "", c.Operands
	if len(pathspecs) > 0 && (c.BeforeDashes > 0 || c.BeforeDashes < 0 && r.isRevision(pathspecs)) {
		target, pathspecs = pathspecs[0], pathspecs[1:]
	}
	if len(pathspecs) > 0 || c.Has("p", "patch", "pathspec-from-file") {
		return r.ofPaths(discard{call: c, files: true, index: target != "", pathspecs: pathspecs}, target)
	}
	e := r.branchesLost(c.Last("B").Value)
	if c.Has("f", "force") {
		e.Add(r.forced("git checkout --force", c, cmp.Or(target, "HEAD")))
	} else {
		e.Add(r.careful(c, cmp.Or(target, "HEAD")))
	}
	return e
}

// isRevision reads the first operand as git does where there is no "--". A lone
// name that is no file may be a branch that only a remote has.
func (r *repo) isRevision(operands []string) bool {
	if operands[0] == "-" || !strings.HasPrefix(operands[0], ":") && r.object(operands[0]) != "" {
		return true
	}
	tracked, ok := r.ask("ls-files", "--", operands[0])
	return len(operands) == 1 && tracked == "" && (ok || operands[0] != ".")
}

func restore(r *repo, c call) effect.Effect {
	index := c.Has("S", "staged")
	target := c.Last("s", "source").Value
	if index {
		target = cmp.Or(target, "HEAD")
	}
	return r.ofPaths(discard{call: c, files: !index || c.Has("W", "worktree"), index: index, pathspecs: c.Operands}, target)
}

// ofPaths is the effect of checking out some paths from a target or, if that is empty, from the index.
func (r *repo) ofPaths(d discard, target string) effect.Effect {
	if target != "" {
		if d.source = r.revision(target); d.source == "" {
			return anything(r, d.call)
		}
	}
	if d.files && !d.Has("p", "patch", "pathspec-from-file") && r.isWholeTree(d.pathspecs) {
		d.sweeps = "git " + d.words[0]
	}
	return r.discarding(d)
}

func rm(r *repo, c call) (e effect.Effect) {
	if c.Has("n", "dry-run") {
		return e
	}
	// Without -f, git rm itself refuses to lose a change, though not a conflict that was resolved by hand.
	e = r.discarding(discard{call: c, files: !c.Has("cached"), index: true, source: "HEAD", pathspecs: c.Operands})
	if !c.Has("cached") && len(c.Operands) > 0 {
		e.Add(effect.Of(effect.File{Certainty: effect.Possible}, r.submodules(c.Operands...)...))
	}
	return e
}

var mvSyntax = cmdline.Syntax{Flags: "fknv", Long: "force dry-run verbose sparse"}

// mv overwrites a file only with -f.
func mv(r *repo, c call) (e effect.Effect) {
	switch {
	case c.HasUnknown:
		return anything(r, c)
	case !c.Has("f", "force") || len(c.Operands) < 2:
		return e
	}
	resolver := places.Resolver{Dir: r.folder()}
	sources, target := c.Operands[:len(c.Operands)-1], c.Operands[len(c.Operands)-1]
	for _, source := range sources {
		path := resolver.Named(target)
		if places.IsFolder(path) {
			path = filepath.Join(path, filepath.Base(source))
		}
		if !places.IsFolder(path) {
			e.Add(effect.Of(workFile, path))
		}
	}
	e.Add(r.staged(r.status(target)).AtMost(effect.Guessed))
	return e
}
