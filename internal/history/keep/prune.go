package keep

import (
	"cmp"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/files"
)

const (
	removingPrefix = ".removing-"
	blockSize      = 4096
	day            = 24 * time.Hour
)

// PruneIfDue is Prune for a command that waits. It spares most a listing of the store.
func (s *Store) PruneIfDue(share int64, deadline time.Time) (finished bool) {
	finished = true
	for _, root := range s.Roots() {
		if files.MayWrite(root) && s.isPruningDue(root, share) {
			finished = s.prune(root, share, deadline) && finished
		}
	}
	return finished
}

// Prune deletes the entries that are too old, or too many for their share of the space.
// It reports whether it has finished before the deadline. A zero deadline is none.
func (s *Store) Prune(share int64, deadline time.Time) (finished bool) {
	finished = true
	for _, root := range s.Roots() {
		finished = s.prune(root, share, deadline) && finished
	}
	return finished
}

func (s *Store) prune(root string, share int64, deadline time.Time) (finished bool) {
	if s.InDoubt {
		return true
	}
	finished = true
	// An entry that is being brought back must stay. The next command tries again.
	if lock := lockOf(root); tryLock(lock) {
		list := slotsIn(root)
		finished = s.trimGrown(root, list, deadline)
		var total int64
		for _, slot := range s.survivors(root, list, share) {
			if slot.class != large {
				total += slot.used
			}
		}
		_ = files.WriteCache(filepath.Join(root, usageName), fmt.Appendf(nil, "%s\n%d\n", s.period(), total))
		_ = lock.Unlock()
		files.SkipInBackups(filepath.Dir(root))
	}
	return s.sweep(root, deadline) && finished
}

// tryLock goes ahead on a file system without locks, or the store would grow without end.
func tryLock(lock *flock.Flock) bool {
	locked, err := lock.TryLock()
	return locked || err != nil
}

// survivors hides the entries that must go, and returns the others. The list is newest first.
func (s *Store) survivors(root string, list []slot, share int64) []slot {
	shortBy := files.Shortfall(root)
	sawLarge := false
	list = slices.DeleteFunc(list, func(e slot) bool {
		expired := time.Since(e.time) > time.Duration(s.Days)*day
		if e.class == large {
			expired = time.Since(e.time) > day || shortBy > 0 && sawLarge
			sawLarge = true
		}
		if !expired || e.hide() != nil {
			return false
		}
		shortBy -= e.used
		return true
	})
	for _, doomed := range s.crowdedOut(list, share, shortBy) {
		if doomed.hide() == nil {
			list[slices.Index(list, doomed)].used = 0
		}
	}
	return list
}

// crowdedOut returns the entries that must go to bring the store within max_size, and
// to give a disk that is short of so many bytes some room. Scripts' go first.
func (s *Store) crowdedOut(list []slot, share, shortBy int64) (doomed []slot) {
	var total, restored int64
	var scripts, own []slot
	for _, e := range list {
		switch e.class {
		case large:
			continue
		case byRestore:
			restored += e.used
			continue
		case byScript:
			scripts = append(scripts, e)
		default:
			own = append(own, e)
		}
		total += e.used
	}
	// The agent's newest entry always stays, and must not cost all the small ones their place.
	limit := max(share-restored, share/5)
	if len(own) > 0 {
		limit = max(limit, own[0].used+share/5)
	}
	excess := total - limit
	if excess > 0 {
		// Going a little below the limit spares the next commands this work.
		excess += share / 10
	}
	for _, candidates := range [][]slot{scripts, own[min(1, len(own)):]} {
		for _, e := range fewestToFree(candidates, max(excess, shortBy)) {
			// Dropping small entries would cure no shortage of the disk, and only lose them.
			const worthFreeing = 1 << 20
			if excess > 0 || e.used >= worthFreeing {
				doomed, excess, shortBy = append(doomed, e), excess-e.used, shortBy-e.used
			}
		}
	}
	return doomed
}

// fewestToFree picks entries, from a list that is newest first, until they hold the bytes needed:
// the oldest that is enough alone, and while there is none, the largest.
func fewestToFree(list []slot, needed int64) (picked []slot) {
	// Sizes count only by their order of magnitude, so that of entries much alike the oldest goes first.
	bySize := slices.Clone(list)
	slices.Reverse(bySize)
	slices.SortStableFunc(bySize, func(a, b slot) int { return cmp.Compare(bits.Len64(uint64(b.used)), bits.Len64(uint64(a.used))) })
	for i := 0; i < len(bySize) && needed > 0; i++ {
		next := bySize[i]
		if next.used >= needed {
			enough := slices.DeleteFunc(slices.Clone(bySize[i:]), func(e slot) bool { return e.used < needed })
			next = slices.MinFunc(enough, func(a, b slot) int { return a.time.Compare(b.time) })
		}
		picked, needed = append(picked, next), needed-next.used
	}
	return picked
}

func (s slot) hidden() string {
	return filepath.Join(filepath.Dir(s.folder), removingPrefix+filepath.Base(s.folder))
}

// hide takes an entry out of sight, so that nobody finds half of it. sweep deletes it.
func (s slot) hide() error { return os.Rename(s.folder, s.hidden()) }

// sweep deletes what is hidden, what a process left that was killed, and marks that have had their day.
func (s *Store) sweep(root string, deadline time.Time) (finished bool) {
	// Freeing the blocks of a larger file is one long call, which no deadline could interrupt.
	const quickToFree = 64 << 20
	finished = true
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		name := entry.Name()
		isOlder := func(age time.Duration) bool {
			info, err := entry.Info()
			return err == nil && time.Since(info.ModTime()) > age
		}
		hidden, _ := parseSlot(root, strings.TrimPrefix(name, removingPrefix))
		switch {
		case strings.HasPrefix(name, removingPrefix) && (deadline.IsZero() || hidden.used < quickToFree):
		case strings.HasPrefix(name, buildingPrefix) && isOlder(time.Hour) && deadline.IsZero():
		case strings.HasPrefix(name, approvalPrefix) && isOlder(time.Hour):
		case strings.HasPrefix(name, markPrefix) && isOlder(time.Duration(s.Days)*day):
		default:
			isLeft := strings.HasPrefix(name, removingPrefix) || strings.HasPrefix(name, buildingPrefix) && isOlder(time.Hour)
			finished = finished && !isLeft
			continue
		}
		if isPast(deadline) || !files.RemoveTree(filepath.Join(root, name), deadline) {
			return false
		}
	}
	return finished
}

func isPast(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }
