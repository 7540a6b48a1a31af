package guard

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

var (
	resetSyntax    = syntax{long: "hard soft mixed merge keep patch pathspec-from-file= recurse-submodules"}
	checkoutSyntax = syntax{valued: "bB", long: "force patch orphan= conflict= pathspec-from-file= recurse-submodules"}
	switchSyntax   = syntax{valued: "cC", long: "force force-create= discard-changes detach create= orphan= conflict= recurse-submodules"}
	restoreSyntax  = syntax{valued: "s", long: "source= staged worktree patch conflict= pathspec-from-file= recurse-submodules"}
)

// discard is what a git command overwrites. The zero discard overwrites nothing.
type discard struct {
	what    string
	options parsed
	// files and index say which of the two are overwritten, from the revision
	// source or, if that is empty, from the index.
	files, index bool
	source       string
	pathspecs    []string
	// sweeping: it takes the whole tree, and so is refused if that loses work.
	sweeping bool
	// onlyIgnored: git stops at any other file in its way.
	onlyIgnored bool
}

func firstOr(words []string, fallback string) string {
	if len(words) == 0 {
		return fallback
	}
	return words[0]
}

func forced(what string, p parsed, source string) discard {
	return discard{what: what, options: p, files: true, index: true, source: source, sweeping: true}
}

func reset(r *repo, args []string) discard {
	p, mode := resetSyntax.parse(args), "mixed"
	for _, o := range p.options {
		if slices.Contains([]string{"hard", "soft", "mixed", "merge", "keep"}, o.name) {
			mode = o.name
		}
	}
	if source := firstOr(p.operands, "HEAD"); mode == "hard" && (source == "HEAD" || r.resolves(source) || r.failure != "") {
		return forced("git reset --hard", p, source)
	}
	if mode == "mixed" || mode == "merge" {
		pathspecs := p.operands
		if len(pathspecs) > 0 && p.beforeDashes != 0 && r.resolves(pathspecs[0]) {
			pathspecs = pathspecs[1:]
		}
		return discard{options: p, files: mode == "merge", index: true, source: "HEAD", pathspecs: pathspecs}
	}
	return discard{}
}

func switchBranch(_ *repo, args []string) discard {
	p := switchSyntax.parse(args)
	if p.has("f", "force", "discard-changes") {
		return forced("git switch --force", p, firstOr(p.operands, "HEAD"))
	}
	return discard{source: firstOr(p.operands, ""), onlyIgnored: true}
}

func checkout(r *repo, args []string) discard {
	p := checkoutSyntax.parse(args)
	source, pathspecs := "", p.operands
	if len(pathspecs) > 0 && (p.beforeDashes > 0 || p.beforeDashes < 0 && r.isRevision(pathspecs)) {
		source, pathspecs = pathspecs[0], pathspecs[1:]
	}
	chosen := p.has("p", "patch", "pathspec-from-file")
	switch {
	case len(pathspecs) > 0 || chosen:
		return discard{"git checkout", p, true, source != "", source, pathspecs, !chosen && r.isWholeTree(pathspecs), false}
	case p.has("f", "force"):
		return forced("git checkout --force", p, cmp.Or(source, "HEAD"))
	}
	return discard{source: source, onlyIgnored: true}
}

// isRevision reads the first operand as git does where there is no "--". A lone
// name that is no file may be a branch that only a remote has.
func (r *repo) isRevision(operands []string) bool {
	if !strings.HasPrefix(operands[0], ":") && r.resolves(operands[0]) {
		return true
	}
	tracked, ok := r.run("ls-files", "--", operands[0])
	return len(operands) == 1 && tracked == "" && (ok || operands[0] != ".")
}

func restore(r *repo, args []string) discard {
	p := restoreSyntax.parse(args)
	d := discard{what: "git restore", options: p, index: p.has("S", "staged"), source: p.value("s", "source"), pathspecs: p.operands}
	if d.files = !d.index || p.has("W", "worktree"); d.index {
		d.source = cmp.Or(d.source, "HEAD")
	}
	d.sweeping = d.files && !p.has("p", "patch") && r.isWholeTree(p.operands)
	return d
}

// lost returns the work that d overwrites: changes to tracked files, and the untracked files in its way.
func (r *repo) lost(d discard) []change {
	inSubmodules := d.options.has("recurse-submodules") ||
		!d.options.has("no-recurse-submodules") && r.line("config", "--type=bool", "submodule.recurse") == "true"
	var written tree
	return slices.DeleteFunc(r.work(inSubmodules, d.pathspecs...), func(c change) bool {
		if !c.untracked() {
			return d.source == "" && !c.edited()
		}
		if written == nil {
			written = r.tree(d.source)
		}
		return c.hidden || !written.displaces(c.path)
	})
}

// inTheWay returns the files that d overwrites without a word although the index
// does not have them, as git does with ignored ones.
func (r *repo) inTheWay(d discard) (paths []string) {
	if d.source == "" || !r.resolves(d.source) {
		return nil
	}
	root := r.root()
	for _, name := range r.list(append([]string{"diff-index", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=D", d.source, "--"}, d.pathspecs...)...) {
		if path := filepath.Join(root, name); files.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *repo) refuseDiscard(d discard, command []string) *Refusal {
	if !d.sweeping {
		return nil
	}
	work := r.lost(d)
	refusal := r.refuseLoss(d.what, work)
	if refusal == nil || r.failure != "" || slices.ContainsFunc(work, change.untracked) || r.inTheWay(d) != nil || !r.canStash(work) {
		return refusal
	}
	// A stash cannot leave the index alone and still take all that this overwrites.
	if !d.index && d.source != "" {
		return refusal
	}
	// With the work put aside, the same command has nothing left to lose.
	save := []string{"stash", "push"}
	if !d.index {
		save = append(save, "--keep-index")
	}
	if d.pathspecs != nil {
		save = slices.Concat(save, []string{"--"}, d.pathspecs)
	}
	refusal.Safer = [][]string{save, command}
	return refusal
}

// isWholeTree reports whether the pathspecs name the root, or all that `*` gives there.
func (r *repo) isWholeTree(pathspecs []string) bool {
	if len(pathspecs) == 0 {
		return false
	}
	out, ok := r.run("rev-parse", "--show-toplevel", "--show-prefix")
	root, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	if !ok {
		return slices.Contains(pathspecs, ".")
	}
	names, excludes := map[string]bool{}, 0
	for _, spec := range pathspecs {
		from := prefix
		if rest, top := cutAnyPrefix(spec, ":/", ":(top)"); top {
			from, spec = "", rest
		} else if _, exclude := cutAnyPrefix(spec, ":!", ":^", ":(exclude)"); exclude {
			excludes++
		} else if path.IsAbs(spec) && samePath(realPath("", spec), root) {
			return true
		}
		name := path.Join(from, strings.TrimPrefix(spec, ":"), ".")
		if name == "." || name == "*" || name == "**" {
			return true
		}
		names[name] = true
	}
	return excludes == len(pathspecs) && prefix == "" || namesEveryVisibleEntry(root, names)
}
