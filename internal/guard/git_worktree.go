package guard

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

var (
	resetSyntax    = syntax{long: "hard soft mixed merge keep pathspec-from-file="}
	checkoutSyntax = syntax{valued: "bB", long: "force patch orphan= conflict= pathspec-from-file="}
	switchSyntax   = syntax{valued: "cC", long: "force force-create= discard-changes detach create= orphan= conflict="}
	restoreSyntax  = syntax{valued: "s", long: "source= staged worktree patch conflict= pathspec-from-file="}
	cleanSyntax    = syntax{valued: "e", long: "force dry-run interactive exclude= quiet"}
)

func firstOr(words []string, fallback string) string {
	if len(words) == 0 {
		return fallback
	}
	return words[0]
}

func (r repo) reset(args []string) *Refusal {
	p := resetSyntax.parse(args)
	mode := ""
	for _, o := range p.options {
		if slices.Contains([]string{"hard", "soft", "mixed", "merge", "keep"}, o.name) {
			mode = o.name
		}
	}
	if mode != "hard" || len(p.operands) > 0 && !r.resolves(p.operands[0]) {
		return nil
	}
	return r.refuseLoss("git reset --hard", r.overwritten(firstOr(p.operands, "HEAD")))
}

func (r repo) switchBranch(args []string) *Refusal {
	p := switchSyntax.parse(args)
	if !p.has("f", "force", "discard-changes") {
		return nil
	}
	return r.refuseLoss("git switch --force", r.overwritten(firstOr(p.operands, "HEAD")))
}

func (r repo) checkout(args []string) *Refusal {
	p := checkoutSyntax.parse(args)
	if p.has("p", "patch", "pathspec-from-file") {
		return nil
	}
	source, pathspecs := "", p.operands
	// Without "--", a lone name that is no file may be a branch that only a remote has.
	if len(pathspecs) > 0 && (p.beforeDashes > 0 || p.beforeDashes < 0 && r.isRevision(pathspecs)) {
		source, pathspecs = pathspecs[0], pathspecs[1:]
	}
	switch {
	case len(pathspecs) == 0 && p.has("f", "force"):
		return r.refuseLoss("git checkout --force", r.overwritten(cmp.Or(source, "HEAD")))
	case !r.isWholeTree(pathspecs):
		return nil
	case source == "":
		return r.refuseLoss("git checkout", r.work(hasUnstagedEdits, pathspecs...))
	}
	return r.refuseLoss("git checkout", r.overwritten(source, pathspecs...))
}

func (r repo) isRevision(operands []string) bool {
	if !strings.HasPrefix(operands[0], ":") && r.resolves(operands[0]) {
		return true
	}
	tracked, _ := r.run("ls-files", "--", operands[0])
	return len(operands) == 1 && tracked == ""
}

// hasUnstagedEdits is what a checkout from the index loses.
func hasUnstagedEdits(c change) bool {
	return !c.unmerged() && (c.unstaged == 'M' || c.unstaged == 'T')
}

func (r repo) restore(args []string) *Refusal {
	p := restoreSyntax.parse(args)
	staged, source := p.has("S", "staged"), p.value("s", "source")
	if p.has("p", "patch") || staged && !p.has("W", "worktree") || !r.isWholeTree(p.operands) {
		return nil
	}
	if !staged && source == "" {
		return r.refuseLoss("git restore", r.work(hasUnstagedEdits, p.operands...))
	}
	return r.refuseLoss("git restore", r.overwritten(cmp.Or(source, "HEAD"), p.operands...))
}

// isWholeTree reports whether the pathspecs name the root, or all that `*` gives there.
func (r repo) isWholeTree(pathspecs []string) bool {
	if len(pathspecs) == 0 {
		return false
	}
	out, ok := r.run("rev-parse", "--show-toplevel", "--show-prefix")
	root, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	if !ok {
		return false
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

func cutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(text, prefix); found {
			return rest, true
		}
	}
	return text, false
}

// clean lets git itself say what would go, and counts the untracked files in it.
func (r repo) clean(args []string) *Refusal {
	p := cleanSyntax.parse(args)
	if p.has("n", "dry-run") || p.has("i", "interactive") || p.has("X") {
		return nil
	}
	if !p.has("f", "force") {
		if required, _ := r.run("config", "--type=bool", "clean.requireForce"); required != "false\n" {
			return nil
		}
	}
	rehearsal := []string{"clean", "--dry-run"}
	for _, o := range p.options {
		switch o.name {
		case "d", "x", "f":
			rehearsal = append(rehearsal, "-"+o.name)
		case "force":
			rehearsal = append(rehearsal, "-f")
		case "e", "exclude":
			rehearsal = append(rehearsal, "--exclude="+o.value)
		}
	}
	out, _ := r.run(slices.Concat(rehearsal, []string{"--"}, p.operands)...)
	if out == "" {
		return nil
	}
	prefix, _ := r.run("rev-parse", "--show-prefix")
	doomed := map[string]bool{}
	for line := range strings.Lines(out) {
		if name, found := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove "); found {
			if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
				name = unquoted
			}
			doomed[path.Join(strings.TrimSuffix(prefix, "\n"), name)] = true
		}
	}
	return r.refuseLoss("git clean", r.work(func(c change) bool {
		for name := strings.TrimSuffix(c.path, "/"); name != "" && c.untracked(); name = parentOf(name) {
			if doomed[name] {
				return true
			}
		}
		return false
	}))
}
