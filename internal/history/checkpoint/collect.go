package checkpoint

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// rewrite lets edit change each step of a shelf, or drop it. It then deletes the objects that no step needs.
func (s *Store) rewrite(sh shelf, edit func(*Step) (stays bool)) (err error) {
	// Commands wait while the store is locked, so most listings are read before that.
	needed, ignore := map[Hash]bool{}, func(Hash) {}
	for _, project := range sh.projects() {
		for _, step := range sh.steps(project) {
			if edit(step) {
				s.TreeOf(step).walk(step.root(), needed, ignore)
			}
		}
	}
	sizes, lock := sh.sizes(), sh.lock()
	if err := lock.Lock(); err != nil {
		return err
	}
	for _, project := range sh.projects() {
		steps, failed := sh.rewriteSteps(project, edit)
		for _, step := range steps {
			s.TreeOf(step).walk(step.root(), needed, ignore)
		}
		index, _, _ := readIndex(sh.of(project, "index"))
		if err = errors.Join(err, failed); !index.markObjects(needed, sh, sizes) {
			_ = os.Remove(sh.of(project, "index"))
		}
	}
	// What killed commands left goes too. Renaming is quick, and freeing the blocks is not.
	var used int64
	for h, size := range sizes {
		if needed[h] || os.Rename(sh.object(h), sh.path("tmp", h.String())) != nil {
			used += size
		}
	}
	garbage, _ := os.ReadDir(sh.path("tmp"))
	sh.resetUsage(used)
	_ = lock.Close()
	for _, entry := range garbage {
		_ = os.RemoveAll(sh.path("tmp", entry.Name()))
	}
	return err
}

// markObjects notes what an index vouches for, and reports whether all of that is there.
func (n *node) markObjects(needed map[Hash]bool, sh shelf, sizes map[Hash]int64) (isSound bool) {
	isSound = true
	if n.Kind.IsKnown() && n.isStored() {
		_, isListed := sizes[n.Object]
		needed[n.Object], isSound = true, isListed || files.Exists(sh.object(n.Object))
	}
	for i := range n.children {
		isSound = n.children[i].markObjects(needed, sh, sizes) && isSound
	}
	return isSound
}

// isStale tells what a killed command has left from what a running one has just made.
func isStale(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) > day
}

// rewriteSteps returns those that the file has afterwards. A project with none left is forgotten.
func (sh shelf) rewriteSteps(project Project, edit func(*Step) (stays bool)) (left []*Step, err error) {
	var text []byte
	all, isChanged, hasStart := sh.steps(project), false, false
	for i, step := range slices.Backward(all) {
		follows := i+1 < len(all) && step.Follows(all[i+1])
		hasStart = hasStart && follows
		before := *step
		if !edit(step) {
			isChanged = true
			continue
		}
		step.Continues, hasStart = hasStart && !step.Follows(left[len(left)-1]) || hasStart && step.Continues, true
		line, _ := json.Marshal(step)
		left, text, isChanged = append(left, step), append(append(text, line...), '\n'), isChanged || before != *step
	}
	switch {
	case len(left) == 0 && (len(all) > 0 || isStale(sh.of(project, "root"))):
		err = os.RemoveAll(sh.of(project, ""))
	case isChanged:
		err = files.Write(sh.of(project, "steps"), text, 0o600)
	}
	if err != nil {
		return sh.steps(project), err
	}
	return left, nil
}
