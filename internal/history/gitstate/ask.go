package gitstate

import (
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// Commit is what the log shows of one. It is asked of git and never stored, since a subject may hold a secret.
type Commit struct {
	Parents []string
	Subject string
}

// Subjects returns, by their ids, the commits that the repository still has.
func Subjects(root string, ids ...string) map[string]Commit {
	commits := map[string]Commit{}
	if len(ids) == 0 {
		return commits
	}
	var answer strings.Builder
	question := strings.NewReader(strings.Join(ids, "\n") + "\n")
	args := []string{"rev-list", "--no-walk", "--ignore-missing", "--format=%H %P%x09%s", "--stdin"}
	_ = gitcmd.RunInert(root, time.Time{}, question, &answer, args...)
	for line := range strings.Lines(answer.String()) {
		if ids, subject, isIt := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"); isIt {
			commits[strings.Fields(ids)[0]] = Commit{strings.Fields(ids)[1:], subject}
		}
	}
	return commits
}

// BeforePush reports whether git's own log says that pushes have ended a move, in whose end state the repository was.
// from is what the remote had before them, and "" if that is not known.
func BeforePush(root string, m Move, state *State) (from string, isPush bool) {
	// A fetch moves many, and nearly all to commits that no local ref has. Those are not asked about.
	if !m.IsRemote() || m.To == "" || !state.mayHavePushed(m.To) {
		return "", false
	}
	args := []string{"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", m.Name, "--"}
	log, _ := gitcmd.AskInert(root, time.Time{}, args...)
	lines := strings.Split(log, "\n")
	at := slices.Index(lines, m.To+" update by push")
	if at < 0 {
		return "", false
	}
	for _, line := range lines[at+1:] {
		commit, how, _ := strings.Cut(line, " ")
		if commit != "" && (commit == m.From || how != "update by push") {
			return commit, true
		}
	}
	return m.From, true
}

// mayHavePushed is true of a local ref's commit, and of any where there are so few refs that each can be asked about.
func (s *State) mayHavePushed(commit string) bool {
	const few = 20
	for name, object := range s.Refs {
		if object == commit && !(Move{Name: name}).IsRemote() {
			return true
		}
	}
	return commit == s.Commit || len(s.Refs) <= few
}

// StashedPaths returns those that a stash holds a change of, the untracked ones included.
func StashedPaths(root, stash string) []string {
	changed, _ := gitcmd.AskInert(root, time.Time{}, "diff-tree", "-r", "-z", "--name-only", stash+"^1", stash)
	untracked, _ := gitcmd.AskInert(root, time.Time{}, "ls-tree", "-r", "-z", "--name-only", "--full-tree", stash+"^3")
	return gitcmd.Items(changed + untracked)
}

// IsReachable reports whether some ref still leads to an object.
func IsReachable(root, object string) bool {
	beyond, err := gitcmd.AskInert(root, time.Time{}, "rev-list", "--max-count=1", object, "--not", "--all", "--")
	return err == nil && beyond == ""
}

// HasAll reports whether the repository has some objects, and all that they lead to.
func HasAll(root string, objects []string) bool {
	question := strings.NewReader(strings.Join(objects, "\n") + "\n")
	args := []string{"rev-list", "--quiet", "--objects", "--stdin", "--not", "--all"}
	return len(objects) == 0 || gitcmd.RunInert(root, time.Time{}, question, nil, args...) == nil
}

// Objects returns those that a state names by itself: its commit, and what is staged.
func (s *State) Objects() (objects []string) {
	for _, lines := range s.staged() {
		for _, line := range lines {
			if words := strings.Fields(line); words[0] != submoduleMode {
				objects = append(objects, words[1])
			}
		}
	}
	if s.Commit != "" {
		objects = append(objects, s.Commit)
	}
	return objects
}
