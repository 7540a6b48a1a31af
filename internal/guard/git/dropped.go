package git

import (
	"maps"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// losesNothing reports whether the remote still has every change after a forced update, or after any other.
func (p pushing) losesNothing(u update) bool {
	switch {
	case u.flag == created, u.flag == upToDate, u.flag == fastForward:
		return true
	case u.movesTag():
		return p.lossOfTag(u) == ""
	case u.flag != forcedUpdate, !strings.HasPrefix(u.target, "refs/heads/"):
		return false
	}
	commits, known := p.dropped(u)
	return known && len(commits) == 0
}

func (u update) movesTag() bool {
	return u.flag == forcedUpdate && strings.HasPrefix(u.target, "refs/tags/")
}

// lossOfTag says what the remote loses when its tag is moved, or "" if that is nothing.
func (p pushing) lossOfTag(u update) string {
	replace := "it would replace the remote's tag " + names.Show(strings.TrimPrefix(u.target, "refs/tags/"))
	switch p.objects().git.Line("cat-file", "-t", u.old) {
	case "commit":
	case "tag":
		return replace + ", and destroy its message"
	default:
		return replace + ", which names no commit that was fetched"
	}
	if commits, known := p.leftBehind(u); !known || len(commits) > 0 {
		return replace + ", whose commit no branch there is known to have"
	}
	return ""
}

// dropped returns the commits that the remote would lose by a forced update. It does not lose one that
// another of its branches keeps, or whose patch is pushed in its place. One that was never fetched is not known.
func (p pushing) dropped(u update) (commits []string, known bool) {
	commits, known = p.leftBehind(u)
	return p.objects().withoutCopy(commits, []string{u.new}), known
}

// leftBehind returns the commits that a forced update takes from its ref, and that no other branch there has.
func (p pushing) leftBehind(u update) (commits []string, known bool) {
	git := p.objects().git
	listed, err := git.AskWith(asInput([]string{u.old}, []string{u.new}), "rev-list", "--stdin")
	if err != nil || listed == "" {
		return nil, err == nil
	}
	// A branch whose tip was never fetched vouches for nothing.
	kept := append(p.stayingTips(), u.new)
	listed, err = git.AskWith(asInput([]string{u.old}, kept), "rev-list", "--ignore-missing", "--stdin")
	return strings.Fields(listed), err == nil
}

// stayingTips asks the remote for the branches that the push leaves it. A remote-tracking branch
// is no evidence, since the remote may have deleted or rewritten its own.
func (p pushing) stayingTips() (tips []string) {
	destination := p.destination()
	if destination == "" {
		return nil
	}
	var unsure []string
	for _, u := range p.rehearse() {
		if u.flag == forcedUpdate || u.flag == deleted {
			unsure = append(unsure, u.target)
		}
	}
	branches := map[string]string{}
	// The settings may name another program for fetching, which the push itself would not run.
	listed := p.git.Line("ls-remote", "--upload-pack=git-upload-pack", "--symref", "--heads", "--", destination)
	for line := range strings.SplitSeq(listed, "\n") {
		value, name, found := strings.Cut(line, "\t")
		target, isSymbolic := strings.CutPrefix(value, "ref: ")
		switch {
		case isSymbolic && slices.Contains(unsure, name):
			unsure = append(unsure, target)
		case isSymbolic:
			unsure = append(unsure, name)
		case found:
			branches[name] = value
		}
	}
	for _, name := range unsure {
		delete(branches, name)
	}
	return slices.Sorted(maps.Values(branches))
}

// destination names for `git ls-remote` the one repository that the push goes to, or is "".
func (p pushing) destination() string {
	name := p.remoteName()
	address := p.git.Line("remote", "get-url", "--push", "--all", "--", name)
	if address == "" || strings.Contains(address, "\n") {
		return ""
	}
	// A remote may be fetched from another address, and a setting may rewrite either.
	for _, candidate := range []string{name, address} {
		if p.git.Line("ls-remote", "--get-url", "--", candidate) == address {
			return candidate
		}
	}
	return ""
}

// dropsOnlyOwn reports whether each commit that the remote would lose has the user's email,
// and was once on the local branch.
func (p pushing) dropsOnlyOwn(u update) bool {
	commits, known := p.dropped(u)
	if !known || len(commits) == 0 {
		return known
	}
	authors, err := p.git.AskWith(asInput(commits, nil), "rev-list", "--no-walk", "--format=author %ae", "--stdin")
	if err != nil {
		return false
	}
	for line := range strings.SplitSeq(authors, "\n") {
		if author, found := strings.CutPrefix(line, "author "); found && !strings.EqualFold(author, ownEmail(p.git)) {
			return false
		}
	}
	earlierTips := strings.Fields(p.git.Line("rev-list", "--walk-reflogs", p.localBranch(u), "--"))
	listed, err := p.git.AskWith(asInput(commits, earlierTips), "rev-list", "--stdin")
	neverHere := func(commit string) bool { return strings.Contains(listed, commit) }
	return err == nil && !slices.ContainsFunc(commits, neverHere)
}

func ownEmail(git *gitcmd.Git) string {
	_, email, _ := strings.Cut(git.Line("var", "GIT_AUTHOR_IDENT"), "<")
	email, _, _ = strings.Cut(email, ">")
	return email
}
