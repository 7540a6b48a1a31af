package git

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// losesNothing reports whether the remote still has every change after a forced update, or after any other.
func (p pushing) losesNothing(u update) bool {
	switch {
	case u.flag == created, u.flag == upToDate, u.flag == fastForward:
		return true
	case u.flag != forcedUpdate, !strings.HasPrefix(u.target, "refs/heads/"):
		return false
	}
	commits, known := p.dropped(u)
	return known && len(commits) == 0
}

// dropped returns the commits that the remote would lose by a forced update. It does not lose one that
// another of its branches keeps, or whose patch is pushed in its place. One that was never fetched is not known.
func (p pushing) dropped(u update) (commits []string, known bool) {
	tracking := "refs/remotes/" + p.remoteName() + "/"
	var replaced []string
	for _, other := range p.rehearse() {
		if other.flag == forcedUpdate || other.flag == deleted {
			replaced = append(replaced, tracking+strings.TrimPrefix(other.target, "refs/heads/"))
		}
	}
	o := p.objects()
	kept := append(o.tips([]string{tracking}, replaced...), u.new)
	listed, err := o.git.AskWith(asInput([]string{u.old}, kept), "rev-list", "--stdin")
	return o.withoutCopy(strings.Fields(listed), []string{u.new}), err == nil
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
