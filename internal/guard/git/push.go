package git

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

var pushSyntax = cmdline.Syntax{
	Valued: "o",
	Long: "force force-with-lease force-if-includes follow-tags tags all mirror prune dry-run delete set-upstream quiet verbose atomic " +
		"no-verify push-option= repo= receive-pack= exec= recurse-submodules=",
}

func push(r *repo, c call) effect.Effect {
	if c.Has("n", "dry-run") {
		return effect.Effect{}
	}
	return effect.Effect{Harm: pushing{r, c}.harm()}
}

// pushing is a call of git push.
type pushing struct {
	*repo
	call
}

func (p pushing) remote() string     { return p.Operand(0, "") }
func (p pushing) refspecs() []string { return p.Operands[min(1, len(p.Operands)):] }

func isForced(refspec string) bool { return strings.HasPrefix(refspec, "+") }

func (p pushing) harm() *effect.Harm {
	switch name := p.deletedDefaultBranch(); {
	case p.Has("mirror"):
		return &effect.Harm{What: "git push --mirror", Loss: "it would overwrite or delete every branch and tag of the remote"}
	case name != "":
		return &effect.Harm{What: "git push --delete", Loss: "it would delete " + names.Show(name) + ", the remote's default branch"}
	case p.Has("f", "force") || slices.ContainsFunc(p.refspecs(), isForced):
		return p.harmOfForce()
	case p.Has("force-with-lease") || p.isForcedBySettings():
		return p.harmToOthers()
	}
	return nil
}

func (p pushing) deletedDefaultBranch() string {
	for _, refspec := range p.refspecs() {
		name, deletes := strings.CutPrefix(strings.TrimPrefix(refspec, "+"), ":")
		name, _ = cutAnyPrefix(name, "refs/heads/", "heads/")
		if (deletes || p.Has("d", "delete")) && p.isDefaultBranch(p.remote(), name) {
			return name
		}
	}
	return ""
}

// isForcedBySettings reports whether any remote is a mirror, or has a refspec that forces.
func (p pushing) isForcedBySettings() bool {
	settings := p.line("config", "--get-regexp", `^remote\..*\.(mirror|push)$`)
	return strings.Contains(settings, ".mirror") || strings.Contains(settings, ".push +")
}

func (p pushing) harmOfForce() *effect.Harm {
	// An address in the place of a remote may hold a password, and has no record of what was fetched.
	named := p.remote() == "" || p.isRemote(p.remote())
	var updates []update
	if named {
		updates = p.rehearse()
	}
	losing := slices.IndexFunc(updates, func(u update) bool { return !p.losesNothing(u) })
	if len(updates) > 0 && losing < 0 {
		return nil
	}
	harm := &effect.Harm{What: "git push --force", Loss: "it would overwrite commits on the remote, including any that others have pushed"}
	if !p.Has("f", "force") {
		harm.What = "git push +ref"
	}
	if losing >= 0 && updates[losing].movesTag() {
		harm.Loss = p.lossOfTag(updates[losing])
		return harm
	}
	// The lease would force every ref, and protects only branches.
	allForced := p.Has("f", "force") || !slices.ContainsFunc(p.refspecs(), func(refspec string) bool { return !isForced(refspec) })
	if len(updates) > 0 && allForced && !slices.ContainsFunc(p.refspecs(), p.isNoBranch) && p.harmToOthers() == nil {
		harm.Safer = withLease(p.Parsed)
	}
	return harm
}

// harmToOthers finds a commit that the push would drop, and that is not the user's own.
func (p pushing) harmToOthers() *effect.Harm {
	what := "git push"
	if p.Has("force-with-lease") {
		what += " --force-with-lease"
	}
	for _, u := range p.rehearse() {
		name, counts := cutAnyPrefix(u.target, "refs/heads/", "refs/tags/")
		switch {
		case !counts:
		case u.flag == deleted && !p.asksToDelete():
			return &effect.Harm{What: what, Loss: "the remote is set up as a mirror, so it would delete " + names.Show(name) + " there"}
		case u.flag == forcedUpdate && !p.dropsOnlyOwn(u):
			return &effect.Harm{
				What: what,
				Loss: "it would drop commits from the remote's " + names.Show(name) + " that are not the user's own; merge them, or rebase onto them",
			}
		}
	}
	return nil
}

func (p pushing) asksToDelete() bool {
	return p.Has("d", "delete", "prune") || anyHasPrefix(p.refspecs(), ":", "+:")
}

// update is what a push does to one ref of the remote.
type update struct {
	flag           string
	source, target string
	// old and new are the commits of a forced update, abbreviated.
	old, new string
}

// The flags of `git push --porcelain`.
const (
	created      = "*"
	fastForward  = " "
	forcedUpdate = "+"
	deleted      = "-"
)

// rehearse asks the remote, since only that knows what it has. It returns nil if there is no answer.
func (p pushing) rehearse() (updates []update) {
	// These name a program to run.
	if p.Has("receive-pack", "exec") {
		return nil
	}
	// --dry-run comes first, where no option can take it for a value. The others come
	// last, so that -q or --verify cannot take them back.
	args := p.words
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	ours := []string{"--dry-run", "--porcelain", "--no-verify", "--verbose"}
	out, _ := p.git.Ask(slices.Concat([]string{"push", "--dry-run"}, args[1:end], ours, args[end:])...)
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.Split(line, "\t"); len(fields) == 3 {
			u := update{flag: fields[0]}
			u.source, u.target, _ = strings.Cut(fields[1], ":")
			commits, _, _ := strings.Cut(fields[2], " ")
			u.old, u.new, _ = strings.Cut(commits, "...")
			updates = append(updates, u)
		}
	}
	return updates
}

// localBranch returns the branch that is pushed, or the present one for a source such as HEAD~1.
func (p pushing) localBranch(u update) string {
	if strings.HasPrefix(u.source, "refs/heads/") {
		return u.source
	}
	return cmp.Or(p.git.Line("symbolic-ref", "--quiet", "HEAD"), "HEAD")
}

// remoteName returns the remote that the push goes to, as far as it has a name.
func (p pushing) remoteName() string {
	if named := cmp.Or(p.remote(), p.Last("repo").Value); named != "" {
		return named
	}
	setting := func(key string) string { return p.git.Line("config", "--get", key) }
	branch := "branch." + strings.TrimPrefix(p.git.Line("symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
	return cmp.Or(setting(branch+".pushRemote"), setting("remote.pushDefault"), setting(branch+".remote"), "origin")
}

// withLease is the same push, but one that fails if the remote has a commit that
// the branch never had. It is nil for options that this would not hold for.
func withLease(p cmdline.Parsed) [][]string {
	safer := []string{"push", "--force-with-lease", "--force-if-includes"}
	for _, o := range p.Options {
		switch o.Name {
		case "f", "force", "force-if-includes":
		case "u", "q", "v":
			safer = append(safer, "-"+o.Name)
		case "set-upstream", "quiet", "verbose", "atomic", "no-verify", "all":
			safer = append(safer, "--"+o.Name)
		default:
			return nil
		}
	}
	for _, operand := range p.Operands {
		safer = append(safer, strings.TrimPrefix(operand, "+"))
	}
	return [][]string{safer}
}

func (r *repo) isRemote(name string) bool {
	return r.line("config", "--get", "remote."+name+".url") != ""
}

func (r *repo) isNoBranch(refspec string) bool {
	source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	return source == "" || strings.Contains(target, "tags/") || source != "HEAD" && r.object("refs/heads/"+strings.TrimPrefix(source, "refs/heads/")) == ""
}

// isDefaultBranch goes by what a clone has recorded, and else asks the remote.
// If that cannot tell either, the usual names count.
func (r *repo) isDefaultBranch(remote, name string) bool {
	head := ""
	if r.isRemote(remote) {
		head = strings.TrimPrefix(r.git.Line("symbolic-ref", "--quiet", "refs/remotes/"+remote+"/HEAD"), "refs/remotes/"+remote+"/")
		if head == "" {
			_, _ = fmt.Sscanf(r.git.Line("ls-remote", "--symref", remote, "HEAD"), "ref: refs/heads/%s", &head)
		}
	}
	return name == cmp.Or(head, "main") || name == cmp.Or(head, "master")
}
