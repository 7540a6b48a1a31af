package history

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
)

// reversal works out how one command is taken back, from its checkpoints and from what its shims kept.
type reversal struct {
	*Row
	changes []checkpoint.Change
	// own has them one by one, since others' may lie between those of one path.
	own edits
	// kept are the entries that count, newest first.
	kept []*keep.Entry
	// minds reports whether a later change of a path is a conflict. If not, it is displaced and kept.
	minds func(c checkpoint.Change, isKept bool) bool
	// isExport asks for the old versions as they were, with no merge.
	isExport bool
	// built are the paths that a build has written. They never conflict.
	built map[string]bool
}

// takingBackAll is for a row that has been named by its id.
func (r *Row) takingBackAll(isExport bool) *intent {
	changes, worktrees := r.changes(nil)
	rev := reversal{
		Row: r, changes: changes, own: r.edits(nil), isExport: isExport, kept: r.keptEntries(), built: r.built(changes),
		minds: func(checkpoint.Change, bool) bool { return true },
	}
	in := rev.intent()
	in.wishes = append(in.wishes, r.view.leaveWorktrees(worktrees)...)
	in.notes = append(in.notes, r.notesOnOverlap()...)
	if files.Within(in.base, r.view.project.Path) {
		in.base = r.view.project.Path
	}
	return in
}

func (r *Row) keptEntries() []*keep.Entry {
	holdsNoLoss := func(e *keep.Entry) bool { return e.Outcome != keep.Kept || e.IsRestore() }
	return slices.DeleteFunc(slices.Clone(r.Entries), holdsNoLoss)
}

func (r reversal) intent() *intent {
	in := &intent{wishes: r.wishes(), git: r.kept, source: FromStep, of: r.Heading(), project: r.view.project}
	in.anew = func() []restore.Item {
		r.view.present = nil
		return r.wishes()
	}
	in.base = in.commonFolder()
	in.moves = r.view.movesAmong(r.own.joined(), r.Step.Time)
	in.marks = []string{r.mark()}
	for _, part := range r.Parts {
		in.marks = append(in.marks, part.mark())
	}
	for _, e := range r.kept {
		in.marks = append(in.marks, e.ID)
	}
	switch change := r.git(); {
	case r.isExport:
	case change == nil && len(r.changes) > 0:
		in.notes = r.view.notesOnHead(r.Step)
	case change != nil:
		in.inGit = r.view.wishesAgainstGit(change, r.Step)
		in.notes = r.notesOnPushes()
	}
	in.notes = append(in.notes, r.notesOnNestedRepositories(r.changes)...)
	return in
}

// wishes go back to before the command. A version that the command has itself made and then
// destroyed comes back only where nothing older would.
func (r reversal) wishes() (wishes []restore.Item) {
	copies, held, needed := r.copies()
	for _, c := range r.changes {
		path := r.view.real(c.Path)
		isOnlyInEntry := held.has(path) && !c.Before.Kind.IsKnown()
		isKept := copies[path] != nil || isOnlyInEntry
		wanted, conflict := r.without(c)
		switch {
		case r.built[c.Path] && (conflict != nil || !wanted.IsLike(c.Before)):
			wishes = append(wishes, restore.Settled(path, restore.LeftOut, "a build has written it again since"))
		case r.isObstructed(c):
			wishes = append(wishes, restore.Item{Path: path, Outcome: restore.InConflict, Why: errInTheWay})
		case conflict != nil && r.minds(c, isKept):
			wishes = append(wishes, restore.Item{Path: path, Outcome: restore.InConflict, Why: conflict})
		case conflict == nil && !wanted.IsLike(c.Before):
			wishes = append(wishes, r.view.wishFor(c.Path, wanted))
		case isKept && !r.hasOlderThan(c, copies[path]):
		case c.Before.Kind == checkpoint.Absent && needed[path]:
		default:
			wishes = append(wishes, r.against(c)...)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(copies)) {
		wishes = append(wishes, r.wishForKept(copies[path]))
	}
	wishes = slices.Concat(r.lostInTheMiddle(), wishesAgainstNew(r.kept...), wishes)
	return r.view.withCompanions(wishes, r.before(), r.after())
}

// wishForKept minds a file that has been made since, in the place of one that came and went within the command.
func (r reversal) wishForKept(kept *keep.Copy) restore.Item {
	name, isInside := r.view.inside(kept.Path)
	if !isInside || r.isExport || len(r.own[name]) > 0 || !kept.IsFile() {
		return wishForCopy(kept)
	}
	c := checkpoint.Change{Path: name, Before: r.after().At(name), After: r.view.now().At(name)}
	if c.IsKnown() && c.After.HasContent() && !c.After.IsLike(c.Before) && r.minds(c, true) {
		if info, err := os.Lstat(kept.Path); err != nil || !kept.Matches(kept.Path, info) {
			return restore.Item{Path: kept.Path, Outcome: restore.InConflict, Why: errChangedAgain}
		}
	}
	return wishForCopy(kept)
}

// isInCheckpoint is true of what a session's step has destroyed, if its checkpoint knows the path.
// Those tell better than a copy what was there before the session.
func (r reversal) isInCheckpoint(e *keep.Entry, path string) bool {
	name, isInside := r.view.inside(path)
	return isInside && slices.ContainsFunc(r.Parts, func(part *Row) bool {
		return slices.Contains(part.Entries, e) && part.before().At(name).Kind.IsKnown() && len(r.own[name]) > 0
	})
}

// copies returns the oldest of each path, the entries' own paths, and the folders above those.
func (r reversal) copies() (copies map[string]*keep.Copy, held pathSet, above map[string]bool) {
	copies, held, above = map[string]*keep.Copy{}, pathSet{}, map[string]bool{}
	for _, e := range r.kept {
		for _, c := range e.Copies() {
			if !r.isInCheckpoint(e, c.Path) {
				copies[c.Path] = c
			}
		}
		for _, path := range e.Paths {
			held.add(string(path))
			for dir := filepath.Dir(string(path)); !above[dir]; dir = filepath.Dir(dir) {
				above[dir] = true
			}
		}
	}
	return copies, held, above
}

// hasOlderThan reports whether the checkpoint holds another version than the copy, or the only sound one.
func (r reversal) hasOlderThan(c checkpoint.Change, kept *keep.Copy) bool {
	if kept == nil || !c.Before.HasContent() {
		return false
	}
	return kept.Lost != nil || !r.view.Checkpoints.Stored(c.Before).Matches(kept.Kept, kept.Info)
}

// without returns what a path would be without the row's changes, or why that cannot be had.
func (r reversal) without(c checkpoint.Change) (checkpoint.Entry, error) {
	list := r.own[keyOf(c)]
	isUnknown := func(c checkpoint.Change) bool { return !c.Before.Kind.IsKnown() || c.After.Kind.IsGap() }
	if r.isExport || len(list) == 0 || slices.ContainsFunc(list, isUnknown) || c.IsRebuildable() || c.IsOfGit() {
		return c.Before, nil
	}
	return r.view.unwind(r.view.now(), list)
}

func (r reversal) against(c checkpoint.Change) []restore.Item {
	v := r.view
	if c.After.Kind.IsGap() && c.Before.Kind.IsKnown() {
		// The next checkpoint missed it. Only what is still as it was is surely not this command's.
		if len(checkpoint.Diff(r.before(), v.now(), checkpoint.Scope{c.Path})) == 0 {
			return nil
		}
		why := "it is not known whether this command changed it; " +
			"`agentsh rewind " + r.Step.ID + "` goes back to before it"
		return []restore.Item{restore.Settled(v.real(c.Path), restore.NotRecorded, why)}
	}
	if c.After.Kind == checkpoint.Unreadable && c.Before.Kind == checkpoint.Folder {
		scope := checkpoint.Scope{c.Path}
		return v.wishesToReturn(r.before(), checkpoint.Diff(r.before(), v.now(), scope), nil)
	}
	if c.IsOfGit() && c.After.Kind == checkpoint.Absent && !files.Exists(v.real(c.Path)) {
		const why = "a checkpoint does not hold a repository's own folder"
		return []restore.Item{restore.Settled(v.real(c.Path), restore.NotRecorded, why)}
	}
	if !c.IsOfOtherNames() {
		c.After = v.now().At(c.Path)
	}
	if !c.IsKnown() && c.IsSurelyNone() {
		return nil
	}
	return append(v.wishesAgainst(c, false), v.wishesInside(r.before(), c)...)
}

// lostInTheMiddle returns wishes for the files that only a checkpoint within the command has.
func (r reversal) lostInTheMiddle() (wishes []restore.Item) {
	for _, c := range r.passingVersions() {
		if now := r.view.now().At(c.Path); now.IsLike(c.After) || now.IsLike(c.Before) {
			wishes = append(wishes, r.view.wishFor(c.Path, c.Before))
		}
	}
	return wishes
}
