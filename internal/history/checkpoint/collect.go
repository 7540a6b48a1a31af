package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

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
			// A command has just brought an old version back.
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
	sweep.hide("objects", inv.whole, isNeeded)
	sweep.hide("lists", inv.lists, isNeeded)
	sweep.hide("pieces", inv.pieces, func(h Hash) bool { return neededPieces[h] })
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
		return (isMeasured && taken > 0 && n.Size <= blockSize) || inv.shelf.holdsNode(n)
	}
	if !(&checker{holds: holds}).check(index) && writeIndex(path, index, rules, size) != nil {
		_ = os.Remove(path)
	}
}

// The file freed has the hashes of the versions that have made room, so that they are not taken for damage.

func (sh shelf) freed() map[Hash]bool {
	const largest = 1 << 30
	text, _ := files.ReadUpTo(sh.path("freed"), largest)
	set := map[Hash]bool{}
	for _, h := range hashesIn(text) {
		set[h] = true
	}
	return set
}

func (inv *inventory) freedText(toFree map[Hash]Reason) (text []byte) {
	earlier := inv.shelf.freed()
	for h := range inv.needed {
		_, goes := toFree[h]
		isBack := inv.whole[h]+inv.lists[h] > 0
		if goes || (earlier[h] && !isBack) {
			text = fmt.Appendln(text, h)
		}
	}
	return text
}

func (sh shelf) noteFreed(text []byte) (isNoted bool) {
	if len(text) == 0 {
		_ = os.Remove(sh.path("freed"))
		return true
	}
	return files.WriteCache(sh.path("freed"), text) == nil
}

// sweeper deletes in two goes. Renaming is quick, and freeing the blocks is not.
type sweeper struct {
	shelf shelf
	// isLocked is false on a file system without locks, where a command may be recording.
	isLocked bool
	toFree   map[Hash]Reason
}

// hide moves the files of a folder into tmp, and takes them out of sizes.
func (s sweeper) hide(folder string, sizes map[Hash]int64, isNeeded func(Hash) bool) {
	for h := range sizes {
		path := s.shelf.path(folder, h.String())
		_, isFreed := s.toFree[h]
		if isNeeded(h) || (!isFreed && s.mayBeInTheMaking(path)) {
			continue
		}
		hidden := s.shelf.path("tmp", hiddenPrefix+folder+h.String())
		if err := os.Rename(path, hidden); err == nil || os.Remove(path) == nil {
			delete(sizes, h)
		}
	}
}

const hiddenPrefix = "gone-"

func (s sweeper) mayBeInTheMaking(path string) bool {
	const longestRecording = 5 * time.Second
	return !s.isLocked && !isOlder(path, longestRecording)
}

// delete also takes what killed commands have left.
func (s sweeper) delete(garbage []fs.DirEntry) (err error) {
	for _, entry := range garbage {
		path := s.shelf.path("tmp", entry.Name())
		if strings.HasPrefix(entry.Name(), hiddenPrefix) || !s.mayBeInTheMaking(path) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	hints, _ := os.ReadDir(s.shelf.path("hints"))
	for _, entry := range hints {
		if path := s.shelf.path("hints", entry.Name()); isOlder(path, 7*day) {
			_ = os.Remove(path)
		}
	}
	return err
}

func isOlder(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) > age
}

// rewriteSteps notes what the steps need that the file has afterwards. A project with none left is forgotten.
func (inv *inventory) rewriteSteps(project Project, edit func(*Step) (stays bool)) (err error) {
	sh, all := inv.shelf, inv.stepsOf(project)
	if inv.failure != nil {
		return nil
	}
	left, isChanged := edited(all, edit)
	isAbandoned := len(all) > 0 || isOlder(sh.of(project, "steps"), day) || isOlder(sh.of(project, ""), day)
	switch {
	case len(left) == 0 && isAbandoned:
		err = os.RemoveAll(sh.of(project, ""))
	case isChanged:
		err = sh.writeSteps(project, left)
	}
	if err != nil {
		left = inv.stepsOf(project)
	}
	for _, step := range left {
		inv.needAllOf(step)
	}
	return err
}

// edited returns the steps that stay, newest first. A damaged line goes with the step before it, or after it.
func edited(steps []*Step, edit func(*Step) (stays bool)) (left []*Step, isChanged bool) {
	newerStays := true
	for _, step := range steps {
		roots := step.roots()
		if !step.IsDamaged {
			newerStays = edit(step)
		}
		if newerStays {
			left = append(left, step)
		}
		isChanged = isChanged || !newerStays || !slices.Equal(roots, step.roots())
	}
	if isChanged && !slices.ContainsFunc(left, func(step *Step) bool { return !step.IsDamaged }) {
		return nil, true
	}
	return left, isChanged
}

// writeSteps replaces a project's log. The steps are newest first.
func (sh shelf) writeSteps(project Project, steps []*Step) error {
	var text []byte
	for _, step := range slices.Backward(steps) {
		line, _ := json.Marshal(step)
		text = append(append(text, line...), '\n')
	}
	return files.Write(sh.of(project, "steps"), text, 0o600)
}
