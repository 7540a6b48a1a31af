package git

import (
	"fmt"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
)

var branchSyntax = cmdline.Syntax{Valued: "u", Long: "delete force move copy remotes"}

func (r *repo) refsLost(refs []effect.Ref) effect.Effect {
	if len(refs) == 0 {
		return effect.Effect{}
	}
	lost := r.inGit()
	lost.Refs = refs
	return effect.Effect{Git: []effect.Repository{lost}}
}

func (r *repo) branchesLost(names ...string) effect.Effect {
	return r.refsLost(r.branchesNamed(names...))
}

// branchesNamed takes each name as git does, so @{-1} is the branch before this one.
func (r *repo) branchesNamed(names ...string) (refs []effect.Ref) {
	for _, name := range names {
		ref := "refs/heads/" + name
		if name == "-" {
			name = "@{-1}"
		}
		if strings.Contains(name, "@{") {
			ref = r.git.Line("rev-parse", "--symbolic-full-name", name)
		}
		if name != "" && strings.HasPrefix(ref, "refs/heads/") && r.object(ref) != "" {
			refs = append(refs, effect.Ref{Name: effect.Path(ref), Object: r.object(ref)})
		}
	}
	return refs
}

// branch loses commits only by force.
func branch(r *repo, c call) effect.Effect {
	switch {
	case len(c.Operands) == 0 || c.Has("r", "remotes") || !c.Has("f", "force", "D", "M", "C"):
		return effect.Effect{}
	case c.Has("D", "d", "delete"):
		return r.branchesLost(c.Operands...)
	case c.Has("M", "C", "m", "move", "c", "copy"):
		return r.branchesLost(c.Operands[len(c.Operands)-1])
	}
	return r.branchesLost(c.Operands[0])
}

func stash(r *repo, c call) effect.Effect {
	switch c.Operand(0, "") {
	case "list", "show", "create", "store":
		return effect.Effect{}
	case "clear":
		return r.clearingStashes()
	case "drop":
		name := c.Operand(1, "0")
		if strings.Trim(name, "0123456789") == "" {
			name = "stash@{" + name + "}"
		}
		return r.stashesLost(r.object(name))
	}
	// What it takes from the files goes into the stash, but it resets the tree over whatever is in the way.
	return r.anyFile()
}

func (r *repo) clearingStashes() effect.Effect {
	objects := r.line("stash", "list", "--format=%H")
	e := r.stashesLost(objects)
	e.Harm = r.harmOfLosing("git stash clear", nil)
	if stashes := strings.Fields(objects); len(stashes) > 0 && !r.holdsStashes(stashes) {
		loss := fmt.Sprintf("it would drop every stash (%d)", len(stashes))
		e.Harm = &effect.Harm{What: "git stash clear", Loss: loss}
	}
	return e
}

func (r *repo) stashesLost(objects string) effect.Effect {
	var refs []effect.Ref
	for object := range strings.FieldsSeq(objects) {
		refs = append(refs, effect.Ref{Name: effect.StashRef, Object: object})
	}
	return r.refsLost(refs)
}

// NamesAmong returns the arguments of a call that name a remote, a revision, or a refspec of revisions.
func NamesAmong(c cmdline.Command) (names []string) {
	const mostAsked = 8
	r, words := repoOf(c, nil)
	for _, word := range words[min(1, len(words)):min(1+mostAsked, len(words))] {
		source, target, _ := strings.Cut(strings.TrimPrefix(word, "+"), ":")
		isRevision := func(name string) bool { return name == "" || r.revision(name) != "" }
		// git takes any forty hex digits for a revision, and some tokens are just that.
		const shortestToken = 40
		if !cmdline.IsOption(word) && len(word) < shortestToken && (r.isRemote(word) || isRevision(source) && isRevision(target)) {
			names = append(names, word)
		}
	}
	return names
}
