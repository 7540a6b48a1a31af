package history

import (
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// A command that was recorded both in a repository and in a project around it has a step in each: its twins.
// They have two ids, and one time.

// covers reports whether a restore in one project reaches the files of another.
func covers(outer, inner Project) bool {
	return files.Within(inner.Path, outer.Path) && checkoutOf(inner.Path) == ""
}

// undoneTwins returns the other projects in which a command has been taken back, by its time in nanoseconds.
func (s *search) undoneTwins() map[int64][]string {
	folders := map[int64][]string{}
	if s.project.Path == "" || len(s.undone) == 0 {
		return folders
	}
	for _, other := range s.Checkpoints.Projects() {
		overlaps := covers(other, s.project) || covers(s.project, other)
		if other.Key == s.project.Key || !overlaps {
			continue
		}
		for step := range s.Checkpoints.Steps(other) {
			if at := step.Time.UnixNano(); s.undone[step.ID] {
				folders[at] = append(folders[at], other.Path)
			}
		}
	}
	return folders
}

// hasTwinsOfAll reports whether a session's row stands for all that the session has done in another project.
func (r *Row) hasTwinsOfAll(other Project) bool {
	if !r.IsSession || !covers(r.view.project, other) {
		return false
	}
	own := map[int64]bool{}
	for _, part := range r.Parts {
		own[part.Step.Time.UnixNano()] = true
	}
	for row := range r.view.viewOf(other).commands() {
		mayWrite := row.IsStep() && row.Step.Only != checkpoint.Reads
		if mayWrite && row.Step.Session == r.Step.Session && !own[row.Step.Time.UnixNano()] {
			return false
		}
	}
	return true
}
