package history

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Checkpoints and entries share what the copies of watched files leave of max_size.
// Each may use what the other leaves, and at least half.

// limit also keeps the two within half of the room that the disk would have without them.
func (h *History) limit() int64 {
	if folders := h.Folders(); len(folders) > 0 {
		return min(h.Entries.MaxSize, files.HalfOfRoom(folders[0], h.Entries.Used()+h.Checkpoints.Used()))
	}
	return h.Entries.MaxSize
}

func (h *History) shareBeside(others int64) int64 {
	limit := h.limit() - h.Watched.Used()
	return max(limit-others, limit/2)
}

func (h *History) checkpointsShare() int64 { return h.shareBeside(h.Entries.Used()) }
func (h *History) entriesShare() int64     { return h.shareBeside(h.Checkpoints.Used()) }

// Tidy prunes for a moment if that is due, as a command may that has just been kept.
// It reports whether there is more to do, which is for Upkeep.
func (h *History) Tidy() (needsUpkeep bool) {
	const moment = 30 * time.Millisecond
	return h.needsUpkeep(h.Entries.PruneIfDue(h.entriesShare(), time.Now().Add(moment)))
}

// Prune is Tidy for a person who is about to look, and should see nothing that is too old.
func (h *History) Prune() (needsUpkeep bool) {
	const moment = 200 * time.Millisecond
	return h.needsUpkeep(h.Entries.Prune(h.entriesShare(), time.Now().Add(moment)))
}

func (h *History) needsUpkeep(hasPrunedEntries bool) bool {
	return !hasPrunedEntries || h.isUpkeepDue() || h.Entries.HasStrays()
}

func (h *History) isUpkeepDue() bool {
	return h.Checkpoints.IsPruningDue(h.checkpointsShare) || h.Checkpoints.HasStrays()
}

// Upkeep does all that no command should wait for: it finishes the checkpoints that had to be cut short,
// moves in what sandboxes have recorded, and prunes.
func (h *History) Upkeep() {
	checkpoint.SpareMemory()
	// One at a time is enough. It goes on for as long as commands leave it work.
	const mostRounds = 20
	for range mostRounds {
		release, isOurs := h.Checkpoints.TakeUpkeep()
		if !isOurs {
			return
		}
		hadWork := h.Checkpoints.Finish()
		h.Checkpoints.Adopt()
		h.Entries.Adopt()
		h.Entries.Prune(h.entriesShare(), time.Time{})
		failure := h.Checkpoints.Prune(h.checkpointsShare)
		release()
		hasMore := hadWork || h.Checkpoints.HasUnfinished() || h.Checkpoints.IsPruningDue(h.checkpointsShare)
		if failure != nil || !hasMore {
			return
		}
	}
}

// Verify reads the whole history. It returns how many versions there are, and an error that names those that are damaged.
func (h *History) Verify(progress func(done, of int)) (checked int, err error) {
	checkpoint.SpareMemory()
	verdict := h.Checkpoints.Verify(progress)
	damaged := verdict.Damaged
	for e := range h.entries(func(damage error) { err = errors.Join(err, damage) }) {
		if e.Outcome != keep.Kept || e.Step != "" {
			continue
		}
		for _, c := range e.Copies() {
			verdict.Checked++
			progress(verdict.Checked, verdict.Checked)
			if !c.IsForgotten() && (c.Lost != nil || c.Check() != nil) && files.Exists(e.Folder()) {
				damaged = append(damaged, c.Path)
			}
		}
	}
	if len(damaged) > 0 {
		err = errors.Join(err, fmt.Errorf("a version is missing or damaged of %s", names.Some("path", slices.Compact(damaged))))
	}
	if verdict.DamagedSteps > 0 {
		err = errors.Join(err, fmt.Errorf("%d of the steps cannot be read", verdict.DamagedSteps))
	}
	return verdict.Checked, err
}
