package history

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

// version is a place where an earlier version of a path may be: an entry, or else a checkpoint.
type version struct {
	row   *Row
	entry *keep.Entry
	step  *checkpoint.Step
}

func (v version) id() string {
	if v.entry != nil {
		return v.entry.ID
	}
	return v.step.ID
}

// versions yields a row's, newest first.
func (r *Row) versions() (list []version) {
	for _, e := range r.Entries {
		if e.Outcome == keep.Kept && e.Step == "" {
			list = append(list, version{row: r, entry: e})
		}
	}
	for _, step := range r.inner() {
		list = append(list, version{row: r, step: step})
	}
	// Any other row that starts at a step's checkpoint leaves it to that step.
	if r.Step != nil && (r.IsStep() || !r.Step.BeginsStep()) {
		list = append(list, version{row: r, step: r.Step})
	}
	return list
}

// earlierVersion returns the intent for the last version of a real path that differs from the present one.
// After an undo that has written the path, it goes on from where that has stopped, and so never toggles.
func (h *History) earlierVersion(path string, isExport bool) (*intent, error) {
	undone, skipTo, hasSkipped := h.Entries.Undone(), "", false
	var unrecorded error
	// Outside a project, a step that was taken back is met only in its entries.
	var itsEntries []string
	for row := range h.rowsAround(path) {
		if e := row.restoreEntry(); e != nil && e.Command == keep.ByUndo {
			if skipTo == "" && e.Restore != nil && !undone[e.ID] && touches(e, path) {
				skipTo, hasSkipped = e.Restore.Of, true
				itsEntries = e.Restore.Marks
			}
			if skipTo == e.ID {
				skipTo = ""
			}
			if e.Restore != nil {
				continue
			}
		}
		for _, v := range row.versions() {
			isOfThatStep := row.Step == nil && slices.Contains(itsEntries, v.id())
			if skipTo != "" && skipTo != v.id() && !isOfThatStep {
				continue
			}
			skipTo = ""
			in := v.intentFor(path, isExport)
			switch {
			case in == nil:
			case v.entry == nil && v.isGapAt(path):
				unrecorded = fmt.Errorf("%s was not recorded before step %s", h.Show(path), v.id())
			case unrecorded != nil:
				in.notes = append(in.notes, "There may have been a later version: "+unrecorded.Error()+".")
				return in, nil
			default:
				return in, nil
			}
		}
	}
	if err := cmp.Or(h.Problem(), unrecorded); err != nil {
		return nil, err
	}
	if hasSkipped {
		const text = "no version of %s is older than the one that is back; `agentsh log` lists what there is"
		return nil, fmt.Errorf(text, h.Show(path))
	}
	const text = "there is no entry or step, and no earlier version of a path, by the name %s; " +
		"`agentsh log` lists what there is"
	return nil, exit.BadInput(fmt.Errorf(text, h.Show(path)))
}

// rowsAround yields the rows of a path's project, and the entries that touch the path,
// whichever project they were made in.
func (h *History) rowsAround(path string) iter.Seq[*Row] {
	commands := func(func(*Row) bool) {}
	if project := h.ProjectOfPath(path); project.Path != "" {
		commands = h.viewOf(project).commands()
	}
	return join(commands, h.entriesOf(path))
}

// entriesOf leaves out those of an earlier project at the same place.
func (h *History) entriesOf(path string) iter.Seq[*keep.Entry] {
	belongs := func(*keep.Entry) bool { return true }
	if project := h.ProjectOfPath(path); project.Path != "" {
		belongs = h.viewOf(project).ownerTest()
	}
	return func(yield func(*keep.Entry) bool) {
		for e := range h.entries(ignoreDamage) {
			if touches(e, path) && belongs(e) && !yield(e) {
				return
			}
		}
	}
}

func (v version) isGapAt(path string) bool {
	name, _ := v.row.view.inside(path)
	return v.row.view.treeOf(v.row.view.Checkpoints.Finished(v.step)).At(name).Kind.IsGap()
}

// intentFor returns nil if the path is not there in this version, or is the same now.
func (v version) intentFor(path string, isExport bool) *intent {
	var in *intent
	switch {
	case v.entry == nil:
		in = v.row.view.intentBefore(v.step, path, isExport)
	case v.row.Step != nil && !v.entry.HoldsAllOf(path) && v.row.hasFolder(path):
		// The command may have done more to the folder than this entry knows, and its checkpoint has it all.
	default:
		in = intentInEntry(v.entry, path)
	}
	if in == nil || in.source == FromMoment {
		return in
	}
	plan, _ := in.plan("")
	if len(plan.With(restore.AlreadySo)) == len(plan.Items) {
		return nil
	}
	return in
}

func (r *Row) hasFolder(path string) bool {
	name, isInside := r.view.inside(path)
	return isInside && r.before().At(name).Kind == checkpoint.Folder
}

func intentInEntry(e *keep.Entry, path string) *intent {
	held := e.Contents()
	wishes := slices.DeleteFunc(wishesOfEntry(e), func(wish restore.Item) bool {
		isOfSameDatabase := files.DatabaseOf(wish.Path) == files.DatabaseOf(path) && wish.Wanted.Kind != restore.Folder
		if isOfSameDatabase && wish.Path != path && slices.Contains(held, path) {
			return false
		}
		isRemoval := wish.Outcome == restore.Undecided && wish.Wanted.Kind == restore.Nothing
		return isRemoval || !files.Within(wish.Path, path)
	})
	in := &intent{wishes: wishes, source: FromEntry, of: HeadingOf(e), isOfPath: true}
	in.base = in.commonFolder()
	if !slices.ContainsFunc(e.AllPaths(), func(held string) bool { return !files.Within(held, path) }) {
		in.git = []*keep.Entry{e}
	}
	return in
}

// intentBefore returns the wish that a path be as it was before a step, or nil.
func (v *view) intentBefore(step *checkpoint.Step, path string, isExport bool) *intent {
	name, isInside := v.inside(path)
	if !isInside || step.IsExpired {
		return nil
	}
	step = v.Checkpoints.Finished(step)
	spellings := v.withOtherSpellings(checkpoint.Scope{name}, v.treeOf(step))
	m := &Moment{Step: step, IsPlain: true, view: v, scope: spellings}
	if m.tree().At(m.scope[len(m.scope)-1]).Kind == checkpoint.Absent {
		return nil
	}
	sel := m.selection()
	isNoVersion := func(c checkpoint.Change) bool {
		switch {
		case c.Before.Kind.IsGap():
			return !checkpoint.HasChangedSince(path, step.Time)
		case c.IsRebuildable():
			return !m.scope.Reaches(c.Path)
		}
		return c.IsGitAtWork()
	}
	if !slices.ContainsFunc(sel.changes, func(c checkpoint.Change) bool { return !isNoVersion(c) }) {
		return nil
	}
	in := m.intent()
	in.wishes = m.wishes(sel)
	if isExport {
		in.wishes = v.wishesForAll(m.tree(), m.scope)
	}
	return in
}
