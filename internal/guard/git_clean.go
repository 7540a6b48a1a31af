package guard

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

var cleanSyntax = syntax{valued: "e", long: "force dry-run interactive exclude= quiet"}

// cleaned lets git itself say what `git clean` would remove. The names are
// relative to the folder that it works in.
func (r *repo) cleaned(p parsed) (doomed []string) {
	if p.has("n", "dry-run") || !p.has("f", "force", "i", "interactive") && r.line("config", "--type=bool", "clean.requireForce") != "false" {
		return nil
	}
	rehearsal := []string{"clean", "--dry-run"}
	for _, o := range p.options {
		switch o.name {
		case "d", "x", "X", "f":
			rehearsal = append(rehearsal, "-"+o.name)
		case "force":
			rehearsal = append(rehearsal, "-f")
		case "e", "exclude":
			rehearsal = append(rehearsal, "--exclude="+o.value)
		}
	}
	out, _ := r.run(slices.Concat(rehearsal, []string{"--"}, p.operands)...)
	for line := range strings.Lines(out) {
		if name, found := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove "); found {
			if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
				name = unquoted
			}
			doomed = append(doomed, name)
		}
	}
	return doomed
}

func clean(r *repo, args []string) *Refusal {
	p := cleanSyntax.parse(args)
	here := call{Guard: r.guard, dir: r.dir}
	if policy, _ := here.withProjects(r.dir, r.root()); len(policy.Protect) > 0 {
		var paths []string
		for _, item := range cleanLoses(r, args).Items {
			paths = append(paths, item.Path)
		}
		if refusal := refuseLoss("git clean", "delete", here.protectedAmong(paths), paths); refusal != nil {
			return refusal
		}
	}
	if p.has("n", "dry-run", "i", "interactive", "X") {
		return nil
	}
	doomed := map[string]string{} // from the root, and as git named it
	cleaned, prefix := r.cleaned(p), r.line("rev-parse", "--show-prefix")
	for _, name := range cleaned {
		doomed[path.Join(prefix, name)] = name
	}
	var work []change
	var pathspecs []string
	for _, c := range r.status() {
		for name := strings.TrimSuffix(c.path, "/"); name != "" && c.untracked(); name = parentOf(name) {
			if spec, found := doomed[name]; found {
				work, pathspecs = append(work, c), append(pathspecs, spec)
			}
		}
	}
	refusal := r.refuseLoss("git clean", work)
	const longestAdvice = 20
	pathspecs = slices.Compact(pathspecs)
	// With -x it is meant to remove ignored files too, which a stash would leave.
	if refusal != nil && r.failure == "" && !p.has("x") && len(pathspecs) <= longestAdvice &&
		!strings.ContainsAny(strings.Join(pathspecs, ""), `*?[\:`) && r.canStash(work) {
		refusal.Safer = [][]string{append([]string{"stash", "push", "--include-untracked", "--"}, pathspecs...)}
	}
	return refusal
}
