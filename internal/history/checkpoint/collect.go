package checkpoint

import (
	"errors"
	"fmt"
	"os"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// rewrite lets edit change each step of a shelf, or drop it. It then deletes the content that no step needs.
func (s *Store) rewrite(sh shelf, edit func(*Step) (stays bool)) error {
	inv := s.inventoryOf(sh)
	// Commands wait while the store is locked, so most listings are read before that.
	for _, project := range inv.projects() {
		for _, step := range inv.stepsOf(project) {
			if edit(step) {
				inv.needAllOf(step)
			}
		}
	}
	return inv.collect(edit, nil)
}

// collect is the second half of rewrite. It also deletes the versions that are to be freed.
func (inv *inventory) collect(edit func(*Step) (stays bool), toFree map[Hash]Reason) (err error) {
	sh, lock := inv.shelf, inv.shelf.lock()
	isLocked := lock.Lock() == nil
	defer lock.Close()
	for _, project := range inv.projects() {
		err = errors.Join(err, inv.rewriteSteps(project, edit))
		index, _, _ := readIndex(sh.of(project, "index"))
		index.eachStored(func(n *node) {
			inv.needIndexed(n)
			// A command has just brought an old version back, unless the reason is one for a present version.
			reason, goes := toFree[n.Object]
			mayBePresent := reason == PresentOutput || reason == RecentBulk || reason == IdleSource
			if goes && !mayBePresent {
				delete(toFree, n.Object)
			}
		})
	}
	neededPieces := inv.neededPieces(toFree)
	if inv.failure != nil {
		const text = "nothing was deleted from %s, since not all of it could be read: %w"
		return fmt.Errorf(text, names.Show(string(sh)), inv.failure)
	}
	freed := inv.freedText(toFree)
	isNoted := sh.noteFreed(freed)
	isNeeded := func(h Hash) bool {
		_, isNamed := inv.needed[h]
		_, goes := toFree[h]
		return isNamed && !goes
	}
	sweep := sweeper{shelf: sh, isLocked: isLocked, toFree: toFree}
	err = errors.Join(err,
		sweep.hide("objects", inv.whole, isNeeded),
		sweep.hide("lists", inv.lists, isNeeded),
		sweep.hide("pieces", inv.pieces, func(h Hash) bool { return neededPieces[h] }))
	for _, project := range sh.projects() {
		inv.checkIndex(project)
	}
	garbage, _ := os.ReadDir(sh.path("tmp"))
	sh.renewUsage(inv.size()+inv.overhead(), inv.usage)
	_ = lock.Close()
	err = errors.Join(err, sweep.delete(garbage))
	if !isNoted {
		sh.noteFreed(freed) // there is room for it now
	}
	return err
}

func (inv *inventory) neededPieces(toFree map[Hash]Reason) map[Hash]bool {
	needed := map[Hash]bool{}
	for h := range inv.needed {
		if _, goes := toFree[h]; goes {
			continue
		}
		for _, p := range inv.piecesOf(h) {
			needed[p.hash] = true
		}
	}
	return needed
}

// overhead returns the space of the logs, the indexes and the reserve.
func (inv *inventory) overhead() (total int64) {
	paths := []string{inv.shelf.path("reserve"), inv.shelf.path("freed")}
	for _, project := range inv.shelf.projects() {
		paths = append(paths, inv.shelf.of(project, "steps"), inv.shelf.of(project, "index"))
	}
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil {
			total += files.Blocks(info)
		}
	}
	return total
}

// checkIndex takes out of a project's index what is no longer there, or is cut short.
func (inv *inventory) checkIndex(project Project) {
	path := inv.shelf.of(project, "index")
	index, rules, size := readIndex(path)
	holds := func(n *node) bool {
		// Most objects are small, and have been measured.
		taken, isMeasured := inv.whole[n.Object]
		isSmallAndThere := isMeasured && taken > 0 && n.Size <= blockSize
		return isSmallAndThere || inv.shelf.holdsNode(n)
	}
	if !(&checker{holds: holds}).check(index) && writeIndex(path, index, rules, size) != nil {
		_ = os.Remove(path)
	}
}
