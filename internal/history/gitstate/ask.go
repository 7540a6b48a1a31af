package gitstate

import (
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// Commit is what the log says of one. A checkpoint holds neither: a subject may be anything.
type Commit struct {
	Parents []string
	Subject string
}

// Subjects returns those of the commits that the repository still has.
func Subjects(root string, ids ...string) map[string]Commit {
	commits := map[string]Commit{}
	if len(ids) == 0 {
		return commits
	}
	var answer strings.Builder
	question := strings.NewReader(strings.Join(ids, "\n") + "\n")
	_ = gitcmd.RunInert(root, time.Time{}, question, &answer, "rev-list", "--no-walk", "--ignore-missing", "--format=%H %P%x09%s", "--stdin")
	for line := range strings.Lines(answer.String()) {
		if ids, subject, isIt := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"); isIt {
			commits[strings.Fields(ids)[0]] = Commit{strings.Fields(ids)[1:], subject}
		}
	}
	return commits
}

// WasPushed reports whether git's own log of a remote-tracking branch says that a push has made the move.
func WasPushed(root string, m Move) bool {
	log, _ := gitcmd.AskInert(root, time.Time{}, "log", "--walk-reflogs", "--no-show-signature", "--max-count=100", "--format=%H %gs", m.Name, "--")
	return m.To != "" && strings.Contains(log, m.To+" update by push")
}

// IsReachable reports whether some ref still leads to an object.
func IsReachable(root, object string) bool {
	beyond, err := gitcmd.AskInert(root, time.Time{}, "rev-list", "--max-count=1", object, "--not", "--all", "--")
	return err == nil && beyond == ""
}

// HasAll reports whether the repository has some objects, and all that they lead to.
func HasAll(root string, objects []string) bool {
	question := strings.NewReader(strings.Join(objects, "\n") + "\n")
	return len(objects) == 0 || gitcmd.RunInert(root, time.Time{}, question, nil, "rev-list", "--quiet", "--objects", "--stdin", "--not", "--all") == nil
}

// Objects returns those that a state names by itself: its commit, and what is staged.
func (s *State) Objects() (objects []string) {
	for _, lines := range s.Staged {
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
