package checkpoint

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

const day = 24 * time.Hour

// The file usage spares a command a listing of the store. Its first line is the time of
// the last pruning and the space that was left in use. Each later line is space added since.

func (sh shelf) noteUse(added int64) {
	if !files.Exists(sh.path("usage")) {
		sh.resetUsage(0)
	}
	if added > 0 {
		_ = appendLine(sh.path("usage"), strconv.AppendInt(nil, added, 10))
	}
}

func (sh shelf) resetUsage(used int64) {
	_ = files.WriteCache(sh.path("usage"), fmt.Appendf(nil, "%d %d\n", time.Now().Unix(), used))
}

// usage returns a zero time if the file is damaged, or has grown long.
func (sh shelf) usage() (pruned time.Time, left, added int64) {
	const mostLines = 500
	text, _ := files.Read(sh.path("usage"))
	var numbers []int64
	for field := range strings.FieldsSeq(string(text)) {
		number, _ := strconv.ParseInt(field, 10, 64)
		numbers = append(numbers, number)
	}
	if len(numbers) < 2 {
		return pruned, 0, 0
	}
	for _, number := range numbers[2:] {
		added += number
	}
	if len(numbers) < mostLines {
		pruned = time.Unix(numbers[0], 0)
	}
	return pruned, numbers[1], added
}

// Used returns about how much space the checkpoints take.
func (s *Store) Used() (used int64) {
	for _, sh := range s.shelves() {
		_, left, added := sh.usage()
		used += left + added
	}
	return used
}

// budget is what undo's entries leave of max_size, and at least half.
func (s *Store) budget() int64 {
	if s.UsedByUndo == nil {
		return s.MaxSize
	}
	return max(s.MaxSize-s.UsedByUndo(), s.MaxSize/2)
}

func (s *Store) isPruningDue(sh shelf) bool {
	pruned, left, added := sh.usage()
	switch {
	case s.InDoubt:
		return false
	case time.Since(pruned).Abs() > day/4:
		return true
	case added < min(s.MaxSize/50, small):
		return false // whatever is too much, the last pruning could not free
	}
	return left+added > s.MaxSize/2 && left+added > s.budget() || files.Shortfall(string(sh)) > 0
}

// prune drops the steps that are too old or too many, and then the objects that no step needs.
func (s *Store) prune(sh shelf) {
	if !s.isPruningDue(sh) {
		return
	}
	var steps []*Step
	for _, project := range sh.projects() {
		steps = append(steps, sh.steps(project)...)
	}
	left := slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool { return time.Since(step.Time) > time.Duration(s.Days)*day })
	sizes := sh.sizes()
	var used int64
	for _, size := range sizes {
		used += size
	}
	// Going a little below the limit spares the next commands this work.
	limit := min(s.budget()-s.budget()/10, used-files.Shortfall(string(sh)))
	left = s.thin(left, sizes, limit)
	dropped := map[string]bool{}
	for _, step := range steps {
		dropped[step.ID] = true
	}
	for _, step := range left {
		delete(dropped, step.ID)
	}
	_ = s.rewrite(sh, func(step *Step) (stays bool) { return !dropped[step.ID] })
}

func (sh shelf) sizes() map[Hash]int64 {
	sizes := map[Hash]int64{}
	entries, _ := os.ReadDir(sh.path("objects"))
	for _, entry := range entries {
		var h Hash
		if info, err := entry.Info(); err == nil && h.UnmarshalText([]byte(entry.Name())) == nil {
			sizes[h] = files.Blocks(info)
		}
	}
	return sizes
}

// walk calls visit for each object of an entry that is not in seen yet, and adds it.
func (t Tree) walk(e Entry, seen map[Hash]bool, visit func(Hash)) {
	if e.Kind == Absent || !e.Kind.IsKnown() || seen[e.Object] && e.Kind != Folder {
		return
	}
	// A file may have the content of a listing, so a folder that has been entered is noted apart.
	entered := e.Object
	entered[0] ^= 0xff
	if !seen[e.Object] {
		seen[e.Object] = true
		visit(e.Object)
	}
	if e.Kind == Folder && !seen[entered] {
		seen[entered] = true
		for _, inside := range t.list(e) {
			t.walk(inside, seen, visit)
		}
		delete(t.store.listings, e.Object)
	}
}
