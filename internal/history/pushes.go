package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/gitstate"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// push is what an agent has done to one branch of a remote. from is "" if the earlier value is not known,
// and to if the branch is gone.
type push struct{ name, from, to string }

// mayHavePushed goes by the step's command, since git notes no push of a tag, of a deletion or to a URL.
func mayHavePushed(step *checkpoint.Step) bool { return strings.Contains(step.Command, "git push") }

// notesOnPushes says how a remote can be put back, for the pushes that some steps have made in the spans.
// A forced push can erase another's work, so it goes by git's own log and guesses nothing.
func (v *view) notesOnPushes(spans []*span, counts func(*checkpoint.Step) bool) (notes []string) {
	now := v.gitAt(nil)
	if now == nil {
		return nil
	}
	for _, p := range v.pushesIn(spans, counts) {
		if now.Refs[p.name] != p.to || p.from == p.to {
			continue // it has been put back, or has gone on
		}
		remote, branch, _ := strings.Cut(gitstate.Short(p.name), "/")
		lease := "--force-with-lease=" + branch + ":" + p.to
		back := []string{"git", "push", lease, remote, p.from + ":refs/heads/" + branch}
		text := "%s was pushed to, and agentsh never pushes. To put the remote back, run: %s"
		switch {
		case p.to == "":
			text = "%s is gone, and agentsh never pushes. If a push has deleted that branch, bring it back with: %s"
			back = []string{"git", "push", remote, p.from + ":refs/heads/" + branch}
		case p.from == "":
			text = "%s was pushed to, and what the remote had before is not known. " +
				"Only if this push has made that branch, delete it with: %s"
			back = []string{"git", "push", "--delete", remote, branch}
		}
		notes = append(notes, fmt.Sprintf(text, names.Show(gitstate.Short(p.name)), names.Show(cmdline.Quote(back))))
	}
	return notes
}

// pushesIn joins those of one branch that follow each other. The spans are newest first.
func (v *view) pushesIn(spans []*span, counts func(*checkpoint.Step) bool) (list []push) {
	for _, s := range spans {
		step, _ := s.authorOf(ofGit)
		isGitUnchanged := s.to != nil && s.to.Git == s.from.Git
		if step == nil || !counts(step) || isGitUnchanged {
			continue
		}
		before, after := v.gitAt(s.from), v.gitAt(s.to)
		if before == nil || after == nil {
			continue
		}
		for _, m := range gitstate.Moves(before.State, after.State) {
			from, isPush := gitstate.BeforePush(v.project.Path, m, after.State)
			if m.IsRemote() && m.To == "" {
				from, isPush = m.From, mayHavePushed(step)
			}
			switch at := slices.IndexFunc(list, func(p push) bool { return p.name == m.Name }); {
			case !isPush:
			case at < 0:
				list = append(list, push{m.Name, from, m.To})
			case list[at].from == m.To:
				list[at].from = from
			}
		}
	}
	return list
}

// notesOnPushes is for the row's own.
func (r *Row) notesOnPushes() []string {
	return r.view.notesOnPushes(r.spans, func(step *checkpoint.Step) bool {
		isOfSession := r.IsSession && step.Session == r.Step.Session
		return step.ID == r.Step.ID || isOfSession
	})
}
