package history

import (
	"sync"
	"time"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Ending names the steps that have come to their end.
type Ending = checkpoint.Ending

// End takes the checkpoint after those steps, wherever one has not been taken already. It holds up
// the caller no longer than Record does, and reports what that does.
func (h *History) End(e Ending) (needsUpkeep bool) {
	var meanwhile sync.WaitGroup
	defer meanwhile.Wait()
	meanwhile.Go(func() { h.Watched.End(e) })
	for _, project := range h.endedIn(e) {
		isPartial := h.Checkpoints.Record(project, checkpoint.Step{Time: time.Now(), IsEnd: true, Ending: e})
		needsUpkeep = needsUpkeep || isPartial
	}
	return needsUpkeep
}

// EndWhole is End for a process that nobody waits for.
// So a large file is recorded before the next command can change it.
func (h *History) EndWhole(e Ending) (needsUpkeep bool) {
	h.Watched.End(e)
	checkpoint.SpareMemory()
	for _, project := range h.endedIn(e) {
		_ = h.Checkpoints.RecordWhole(project, checkpoint.Step{Time: time.Now(), IsEnd: true, Ending: e})
	}
	return h.isUpkeepDue()
}

func (h *History) endedIn(e Ending) (projects []Project) {
	for _, project := range h.Checkpoints.Busy() {
		if !h.Checkpoints.HasEnded(project, e) {
			continue
		}
		if project = h.follow(project); h.standingOf(project) != isReplaced {
			projects = append(projects, project)
		}
	}
	return projects
}
