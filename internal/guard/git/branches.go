package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// HarmToBranches returns the harm if a push would change or delete one of the remote's protected branches, or nil.
func HarmToBranches(c cmdline.Command, env []string, protected []config.Place) *effect.Harm {
	r, words := repoOf(c, env)
	p := pushing{r, call{pushSyntax.Parse(words[1:]), words}}
	if len(protected) == 0 || p.Has("n", "dry-run") {
		return nil
	}
	updates := p.rehearse()
	if updates == nil {
		updates = p.updatesAsTyped()
	}
	updates = slices.DeleteFunc(updates, func(u update) bool { return u.flag == upToDate })
	for _, u := range updates {
		rule, isProtected := ruleFor(u.target, protected)
		if !isProtected {
			continue
		}
		name := names.Show(strings.TrimPrefix(u.target, "refs/heads/"))
		harm := &effect.Harm{What: "git push", Loss: "it would change the remote's " + name + ", which is under `protect_branches` in " + names.Show(rule.Source)}
		if len(updates) == 1 {
			harm.Safer = r.advice(p.toNewBranch(u, protected))
		}
		return harm
	}
	return nil
}

// upToDate is the flag of `git push --porcelain` for a ref that stays as it is.
const upToDate = "="

func ruleFor(ref string, protected []config.Place) (rule config.Place, found bool) {
	name, isBranch := strings.CutPrefix(ref, "refs/heads/")
	at := slices.IndexFunc(protected, func(p config.Place) bool { return places.Match(p.Pattern, name) })
	if !isBranch || at < 0 {
		return rule, false
	}
	return protected[at], true
}

// updatesAsTyped serves when the remote gives no answer.
func (p pushing) updatesAsTyped() (updates []update) {
	refspecs := p.refspecs()
	if len(refspecs) == 0 && !p.Has("tags") {
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		source, target, hasTarget := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		if !hasTarget {
			target = cmp.Or(p.git.Line("rev-parse", "--symbolic-full-name", source), source)
		}
		if !strings.HasPrefix(target, "refs/") {
			target = "refs/heads/" + strings.TrimPrefix(target, "heads/")
		}
		updates = append(updates, update{source: source, target: target})
	}
	return updates
}

// toNewBranch returns a push of the same commits to a branch that is named after the last of them, or nil.
func (p pushing) toNewBranch(u update, protected []config.Place) [][]string {
	commit, remote := p.object(u.source), p.remoteName()
	// An address in the place of a remote may hold a password.
	if u.source == "" || p.asksToDelete() || commit == "" || !p.isRemote(remote) {
		return nil
	}
	const short = 8
	target := "refs/heads/agent/" + commit[:short]
	if _, isProtected := ruleFor(target, protected); isProtected {
		return nil
	}
	return [][]string{{"push", remote, strings.TrimPrefix(u.source, "refs/heads/") + ":" + target}}
}
