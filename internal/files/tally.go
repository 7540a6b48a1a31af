package files

import (
	"cmp"
	"math"
	"os"
	"slices"
)

// Tally counts the space of files that may be clones of each other. The zero Tally is empty.
type Tally struct {
	// counted are the stretches of the disk so far, in order.
	counted []extent
}

// extent is a stretch of a disk.
type extent struct{ start, end int64 }

// Add returns the space that a file takes beyond those that were added before, and whether it shares blocks with any other.
// Where the system does not tell, it takes all its blocks and shares none.
func (t *Tally) Add(path string) (taken int64, isShared bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, false
	}
	taken = Blocks(info)
	shared := sharedExtents(path)
	before := t.length()
	for _, e := range shared {
		taken -= e.end - e.start
	}
	t.join(shared)
	return max(taken+t.length()-before, 0), len(shared) > 0
}

func (t *Tally) length() (total int64) {
	for _, e := range t.counted {
		total += e.end - e.start
	}
	return total
}

func (t *Tally) join(more []extent) {
	all := slices.Concat(t.counted, more)
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	t.counted = nil
	for _, e := range all {
		if last := len(t.counted) - 1; last >= 0 && e.start <= t.counted[last].end {
			t.counted[last].end = max(t.counted[last].end, e.end)
		} else {
			t.counted = append(t.counted, e)
		}
	}
}

// HalfOfRoom returns half of the room that the disk of dir would have without something that takes so much of it.
func HalfOfRoom(dir string, taken int64) int64 {
	free, total, err := Space(dir)
	if err != nil || total == 0 {
		return math.MaxInt64
	}
	return (free + taken) / 2
}

// IsFull reports whether the disk of dir has next to no room.
func IsFull(dir string) bool {
	free, total, err := Space(dir)
	return err == nil && total > 0 && free < 1<<20
}
