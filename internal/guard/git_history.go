package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/names"
)

var pushSyntax = syntax{
	valued: "o",
	long: "force force-with-lease force-if-includes follow-tags tags all mirror prune dry-run delete set-upstream quiet verbose atomic " +
		"no-verify push-option= repo= receive-pack= exec= recurse-submodules=",
}

func stash(r *repo, args []string) *Refusal {
	if !slices.Equal(args, []string{"clear"}) {
		return nil
	}
	if list, _ := r.run("stash", "list", "--format=%H"); list != "" {
		return &Refusal{What: "git stash clear", Loss: fmt.Sprintf("it would drop every stash (%d)", strings.Count(list, "\n"))}
	}
	return r.refuseLoss("git stash clear", nil)
}

func push(r *repo, args []string) *Refusal {
	p := pushSyntax.parse(args)
	remote, refspecs := firstOr(p.operands, ""), p.operands[min(1, len(p.operands)):]
	isForced := func(refspec string) bool { return strings.HasPrefix(refspec, "+") }
	if p.has("n", "dry-run") {
		return nil
	}
	if p.has("mirror") {
		return &Refusal{What: "git push --mirror", Loss: "it would overwrite or delete every branch and tag of the remote"}
	}
	for _, refspec := range refspecs {
		name, deletes := strings.CutPrefix(strings.TrimPrefix(refspec, "+"), ":")
		if name, _ = cutAnyPrefix(name, "refs/heads/", "heads/"); (deletes || p.has("d", "delete")) && r.isDefaultBranch(remote, name) {
			return &Refusal{What: "git push --delete", Loss: "it would delete " + names.Show(name) + ", the remote's default branch"}
		}
	}
	if !p.has("f", "force") && !slices.ContainsFunc(refspecs, isForced) {
		return nil
	}
	// An address in the place of a remote may hold a password, and has no record of what was fetched.
	named := remote == "" || r.isRemote(remote)
	if named && !p.has("receive-pack", "exec", "repo") && r.onlyCreates(args) {
		return nil
	}
	refusal := &Refusal{What: "git push --force", Loss: "it would overwrite commits on the remote, including any that others have pushed"}
	if !p.has("f", "force") {
		refusal.What = "git push +ref"
	}
	// The lease would force every ref, and protects only branches.
	allForced := p.has("f", "force") || !slices.ContainsFunc(refspecs, func(refspec string) bool { return !isForced(refspec) })
	if named && allForced && !slices.ContainsFunc(refspecs, r.isNoBranch) {
		refusal.Safer = withLease(p)
	}
	return refusal
}

// withLease is the same push, but one that fails if the remote has a commit that
// the branch never had. It is nil for options that this would not hold for.
func withLease(p parsed) [][]string {
	safer := []string{"push", "--force-with-lease", "--force-if-includes"}
	for _, o := range p.options {
		switch o.name {
		case "f", "force", "force-if-includes":
		case "u", "q", "v":
			safer = append(safer, "-"+o.name)
		case "set-upstream", "quiet", "verbose", "atomic", "no-verify", "all":
			safer = append(safer, "--"+o.name)
		default:
			return nil
		}
	}
	for _, operand := range p.operands {
		safer = append(safer, strings.TrimPrefix(operand, "+"))
	}
	return [][]string{safer}
}

func (r *repo) isRemote(name string) bool {
	return r.line("config", "--get", "remote."+name+".url") != ""
}

func (r *repo) isNoBranch(refspec string) bool {
	source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	return source == "" || strings.Contains(target, "tags/") || source != "HEAD" && !r.resolves("refs/heads/"+strings.TrimPrefix(source, "refs/heads/"))
}

// onlyCreates rehearses a push, since only the remote knows which branches it lacks.
func (r *repo) onlyCreates(args []string) bool {
	rehearsal := repo{guard: r.guard, dir: r.dir, globals: r.globals}
	out, ok := rehearsal.run(slices.Concat([]string{"push", "--dry-run", "--porcelain", "--no-verify"}, args, []string{"--verbose"})...)
	created := strings.Count(out, "\n*\t")
	// The line of each ref has two tabs.
	return ok && created > 0 && 2*created == strings.Count(out, "\t")
}

// isDefaultBranch goes by what a clone has recorded, and else asks the remote.
// If that cannot tell either, the usual names count.
func (r *repo) isDefaultBranch(remote, name string) bool {
	ask, head := repo{guard: r.guard, dir: r.dir, globals: r.globals}, ""
	if r.isRemote(remote) {
		head = strings.TrimPrefix(ask.line("symbolic-ref", "--quiet", "refs/remotes/"+remote+"/HEAD"), "refs/remotes/"+remote+"/")
		if head == "" {
			_, _ = fmt.Sscanf(ask.line("ls-remote", "--symref", remote, "HEAD"), "ref: refs/heads/%s", &head)
		}
	}
	return name == cmp.Or(head, "main") || name == cmp.Or(head, "master")
}
