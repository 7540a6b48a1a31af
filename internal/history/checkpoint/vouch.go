package checkpoint

import (
	"slices"
	"time"
)

// Some agents start a shell before their first hook. Nobody knows by then whether their edits will be
// reported, so that start counts as unreported until the same process shows otherwise.

// Runs are the ids of an agent's process, and of the one that has launched it.
type Runs [2]string

// vouch lets a step take over from the line before the early starts of its own process, if the log ends with those.
func (s *Store) vouch(step *Step) {
	if !step.ReportsEdits {
		return
	}
	for earlier := range s.Steps(step.Project) {
		if earlier.IsDamaged {
			step.VouchesFor = nil
			step.Unseen, step.IsSeen = step.Time, false
			return
		}
		if earlier.EarlyRun == "" || !slices.Contains(step.Runs[:], earlier.EarlyRun) {
			step.Unseen, step.IsSeen = earlier.Unseen, earlier.IsSeen
			return
		}
		step.VouchesFor = append(step.VouchesFor, earlier.ID)
	}
	step.Unseen = time.Time{}
}
