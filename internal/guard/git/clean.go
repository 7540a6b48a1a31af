package git

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

var cleanSyntax = cmdline.Syntax{Flags: "dfinqxX", Valued: "e", Long: "force dry-run interactive exclude= quiet"}

func clean(r *repo, c call) (e effect.Effect) {
	if c.Has("n", "dry-run") || !c.Has("f", "force", "i", "interactive") && r.line("config", "--type=bool", "clean.requireForce") != "false" {
		return e
	}
	doomed, like := r.cleaned(c), effect.File{}
	if c.Has("i", "interactive") || c.HasUnknown {
		like.Certainty = effect.Possible
	}
	for _, name := range doomed {
		e.Add(effect.Of(like, filepath.Join(r.folder(), name)))
	}
	if !c.Has("i", "interactive", "X") {
		e.Harm = r.harmOfCleaning(c, doomed)
	}
	if c.HasUnknown {
		e.Add(anything(r, c))
	}
	return e
}

// cleaned lets git itself say what it would remove. The names are relative to the folder that it works in.
func (r *repo) cleaned(c call) (doomed []string) {
	rehearsal := []string{"clean", "--dry-run"}
	for _, o := range c.Options {
		switch o.Name {
		case "d", "x", "X", "f":
			rehearsal = append(rehearsal, "-"+o.Name)
		case "force":
			rehearsal = append(rehearsal, "-f")
		case "e", "exclude":
			rehearsal = append(rehearsal, "--exclude="+o.Value)
		}
	}
	for line := range strings.SplitSeq(r.line(slices.Concat(rehearsal, []string{"--"}, c.Operands)...), "\n") {
		if name, found := strings.CutPrefix(line, "Would remove "); found {
			if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
				name = unquoted
			}
			doomed = append(doomed, name)
		}
	}
	return doomed
}

// harmOfCleaning finds the untracked files among the doomed. Ignored ones are not work.
func (r *repo) harmOfCleaning(c call, doomed []string) *effect.Harm {
	_, prefix := r.location()
	named := map[string]string{} // from the root, and as git named it
	for _, name := range doomed {
		named[path.Join(prefix, name)] = name
	}
	var work []change
	var pathspecs []string
	for _, change := range r.status() {
		for name := strings.TrimSuffix(change.path, "/"); name != "" && change.untracked(); name = parentOf(name) {
			if spec, found := named[name]; found {
				work, pathspecs = append(work, change), append(pathspecs, spec)
			}
		}
	}
	pathspecs = slices.Compact(pathspecs)
	const longestAdvice = 20
	harm := r.harmOfLosing("git clean", r.inNoCommit(r.notNamed(work, c.Operands), taking{head: "HEAD"}))
	switch {
	case harm == nil || r.failure != "":
	case c.Has("x"):
		// It is meant to remove ignored files too, which a stash would leave.
	case len(pathspecs) > longestAdvice || strings.ContainsAny(strings.Join(pathspecs, ""), `*?[\:`):
	case r.canStash(work):
		harm.Safer = [][]string{append([]string{"stash", "push", "--include-untracked", "--"}, pathspecs...)}
	}
	return harm
}

// notNamed leaves out the files that rm would delete too, given the same operands: those that are named, and
// those in a named folder of which git tracks nothing. A pattern, or any other folder, takes files unseen.
func (r *repo) notNamed(work []change, operands []string) []change {
	if len(work) == 0 || len(operands) == 0 || r.isWholeTree(operands) {
		return work
	}
	resolver := places.Resolver{Dir: r.folder()}
	named := map[string]bool{}
	for _, operand := range operands {
		// rm does not take these two.
		if name := filepath.Base(operand); name != "." && name != ".." {
			named[resolver.Named(filepath.Clean(operand))] = true
		}
	}
	tracked := r.tree("")
	return slices.DeleteFunc(slices.Clone(work), func(c change) bool {
		for name := strings.TrimSuffix(c.path, "/"); name != ""; name = parentOf(name) {
			if _, isTracked := tracked[name]; !isTracked && named[filepath.Join(r.root(), name)] {
				return true
			}
		}
		return false
	})
}
