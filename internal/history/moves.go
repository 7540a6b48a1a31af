package history

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// No checkpoint holds what is left out, such as .git or node_modules. If a command has only moved that,
// as `mv lib lib2` does, it is moved back. Deleting it at its new place would destroy the only copy.

// move is from where something is now to where it was.
type move struct{ from, to string }

// movesAmong finds such moves among the changes since a time, by the number that each file has on its disk.
func (v *view) movesAmong(changes []checkpoint.Change, since time.Time) (moves []move) {
	vanished := map[uint64]string{}
	for _, c := range changes {
		if number := c.Before.Inode(); number != 0 && !files.Exists(v.real(c.Path)) {
			vanished[number] = v.real(c.Path)
		}
	}
	for _, c := range changes {
		if len(vanished) == 0 || c.Before.Kind != checkpoint.Absent {
			continue
		}
		path := v.real(c.Path)
		info, err := os.Lstat(path)
		if err != nil || places.Real("", filepath.Dir(path)) != filepath.Dir(path) {
			continue
		}
		// The number of what was deleted is soon given to something new.
		birth := files.BirthOf(path)
		isOld := info.ModTime().Before(since) || (birth.IsKnown() && birth.Time.Before(since))
		if to := vanished[files.IDOf(info).Number]; to != "" && isOld {
			moves = append(moves, move{path, to})
			delete(vanished, files.IDOf(info).Number)
		}
	}
	return moves
}

// moveBack carries out the intent's moves, and then wishes anew. One that fails is left as it is.
func (in *intent) moveBack() {
	for _, m := range in.moves {
		made, err := makeWayTo(m.to)
		in.made = append(in.made, made...)
		if err == nil && !files.Exists(m.to) && os.Rename(m.from, m.to) == nil {
			in.moved = append(in.moved, m)
		}
	}
	if len(in.moved) > 0 && in.anew != nil {
		in.wishes = in.anew()
	}
	in.holdBack(slices.DeleteFunc(slices.Clone(in.moves), func(m move) bool { return slices.Contains(in.moved, m) }))
}

// holdBack keeps a restore away from what could not be moved.
func (in *intent) holdBack(stuck []move) {
	in.spare(stuck)
	for _, m := range stuck {
		why := "it could not be moved back from " + names.Show(m.from)
		in.wishes = append(in.wishes, restore.Settled(m.to, restore.Failed, why))
	}
}

// spare drops the wishes for both ends of some moves.
func (in *intent) spare(moves []move) {
	ends := pathSet{}
	for _, m := range moves {
		ends.add(m.from, m.to)
	}
	in.wishes = slices.DeleteFunc(in.wishes, func(wish restore.Item) bool { return ends.has(wish.Path) })
}

// makeWayTo returns the folders that it has had to make above a path. It goes through no link.
func makeWayTo(path string) (made []string, err error) {
	dir := filepath.Dir(path)
	if places.RealAsFarAsItExists(dir) != dir {
		return nil, fs.ErrExist
	}
	for missing := dir; !files.Exists(missing); missing = filepath.Dir(missing) {
		made = append(made, missing)
	}
	return made, os.MkdirAll(dir, 0o777)
}

// moveForth is for a restore that does not happen after all.
func (in *intent) moveForth() {
	for _, m := range slices.Backward(in.moved) {
		_ = os.Rename(m.to, m.from)
	}
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(in.made))) {
		_ = os.Remove(dir)
	}
}
