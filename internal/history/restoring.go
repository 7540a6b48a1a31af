package history

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Request is what all restores have in common.
type Request struct {
	// Dir is the caller's folder, and Agent the caller if that is one.
	Dir, Agent string
	// To, if not empty, is a real folder that gets the files in place of their own.
	To     string
	DryRun bool
	// Pick, if not nil, is asked which part of each change is wanted.
	Pick Picker
	// Progress may be nil.
	Progress func(done, of int)
}

// Source says what a restore has gone by.
type Source int

const (
	// FromEntry brings back what a command has destroyed.
	FromEntry Source = iota
	// FromStep takes back what a command has changed.
	FromStep
	// FromRestore takes back one of agentsh's own restores.
	FromRestore
	// FromMoment goes back to before a step.
	FromMoment
)

// Result is a restore that has been carried out, or only planned. Its Shortfall is the command's error.
type Result struct {
	*restore.Plan
	Source Source
	Of     Heading
	// Root is the folder from which its paths are best shown.
	Root string
	// Displaced are the files that it replaces or deletes, and keeps.
	Displaced []string
	// Unknown are the paths with a change that is not known to be an agent's.
	Unknown map[string]bool
	// KeepsOthers: what is known to be another's stays as it is.
	KeepsOthers bool
	// TakeBack is the id that takes it back, or "".
	TakeBack string
	// Notes are sentences on what it has passed over.
	Notes []string
}

// hold makes restores take turns, and keeps pruning off what they read.
func (h *History) hold() (release func()) {
	checkpoint.SpareMemory()
	if len(h.Entries.Roots()) == 0 && len(h.Checkpoints.Projects()) > 0 {
		h.Entries.Prepare()
	}
	unlock := h.Entries.Lock()
	unshare := h.Checkpoints.Hold()
	return func() {
		unshare()
		unlock()
	}
}

// fulfil plans an intent and, unless the request is a dry run, carries it out. command is keep.ByUndo or keep.ByRewind.
func (h *History) fulfil(in *intent, command string, r Request) (*Result, error) {
	if r.To == "" && in.project.Path != "" && h.standingOf(in.project) == isReplaced {
		const text = "nothing was changed, since another folder has taken the place of %s; " +
			"pass --to DIR to get its files"
		return nil, fmt.Errorf(text, h.Show(in.project.Path))
	}
	switch {
	case r.To != "":
	case r.DryRun:
		in.spare(in.moves)
		in.moved = in.moves
	case r.Pick != nil:
		in.holdBack(in.moves)
	default:
		in.reopen()
		in.moveBack()
	}
	result, err := h.carryOut(in, command, r)
	if result == nil && !r.DryRun {
		in.moveForth()
		shutAgain(in.reopened)
	}
	return result, err
}

func (h *History) carryOut(in *intent, command string, r Request) (*Result, error) {
	plan, displacedInGit := in.plan(r.To)
	if err := h.conflict(in, plan, r); err != nil {
		return nil, err
	}
	if r.Pick != nil {
		if plan = h.picked(in, plan, r.Pick); plan == nil {
			return nil, errors.New("nothing was changed")
		}
	}
	displaced := plan.Displaced()
	displaced.Absent = append(displaced.Absent, in.made...)
	for _, dir := range in.made {
		delete(displaced.Folders, dir)
	}
	for _, m := range in.moved {
		plan.Note(m.to, "moved back from "+h.Show(m.from))
	}
	in.notes = append(in.notes, h.notesOnOtherNames(displaced.Files)...)
	maps.Copy(displaced.Folders, in.reopened)
	result := &Result{Plan: plan, Source: in.source, Of: in.of, Root: cmp.Or(r.To, in.project.Path), Notes: in.notes}
	result.Unknown = in.unknown
	result.KeepsOthers = in.keepsOthers
	for _, f := range displaced.Files {
		result.Displaced = append(result.Displaced, f.Path)
	}
	if r.DryRun {
		return result, plan.Shortfall()
	}
	if len(plan.With(restore.Restored)) > 0 {
		projects := h.recordedAmong(in.project, plan)
		var err error
		if r.To == "" {
			e := entryFor(in, command, r, displaced)
			isInGit := func(it *restore.Item) bool { return it.Wanted.Kind == restore.InGit }
			e.Restore.MovesRefs = len(projects) > 0 && slices.ContainsFunc(plan.With(restore.Restored), isInGit)
			result.TakeBack, err = h.keepPresent(projects, e, displaced.Files, displacedInGit)
		} else if len(projects) > 0 {
			// Without a step of their own, the exported files would count as the agent's.
			_, _ = h.keepPresent(projects, entryFor(&intent{}, keep.ByUndo, r, displaced), nil, nil)
		}
		if err != nil {
			const text = "nothing was changed, since what stands in the way could not be kept (%w); pass --to DIR"
			return nil, fmt.Errorf(text, err)
		}
		stillStands := func(project Project) bool { return h.standingOf(project) != isGone }
		gone := slices.DeleteFunc(slices.Clone(projects), stillStands)
		plan.Apply(r.Progress)
		h.revive(gone)
		result.Notes = append(result.Notes, h.notesOnSpace(result)...)
		for _, project := range projects {
			_ = h.Checkpoints.RecordWhole(h.projectAt(project.Path), checkpoint.Step{Time: time.Now(), IsEnd: true})
		}
	}
	// No second try could mend any other shortfall, so that does not hold up the next undo.
	if r.To == "" && !plan.IsWorthAnotherTry() {
		h.mark(in)
	}
	return result, plan.Shortfall()
}

// conflict is the error for a step that cannot be taken back whole.
func (h *History) conflict(in *intent, plan *restore.Plan, r Request) error {
	var paths []string
	for _, it := range plan.With(restore.InConflict) {
		name := strings.TrimPrefix(it.Path, in.project.Path+string(filepath.Separator))
		if lines, is := errors.AsType[*patch.Conflict](it.Why); is {
			name += " in " + lines.Error()
		}
		paths = append(paths, name)
	}
	if len(paths) == 0 || in.source != FromStep || r.To != "" {
		return nil
	}
	undone := h.Entries.Undone()
	if len(in.marks) > 0 && !slices.ContainsFunc(in.marks, func(id string) bool { return !undone[id] }) {
		const text = "nothing was changed, since %s has been taken back already; `agentsh log` lists that undo"
		return fmt.Errorf(text, in.of.ID)
	}
	const advice = "nothing was changed, since %s changed again after %s (%s). `agentsh rewind %[2]s PATH --all` " +
		"puts a file back all the same. To get the old version beside it, run:\n%[4]s"
	what := "`" + names.Show(in.of.Command) + "`"
	if in.of.Command == WholeSession || in.of.Command == BetweenSteps {
		what = in.of.Command
	}
	export := cmdline.Quote([]string{"agentsh", "undo", in.of.ID, "--to", "before-" + in.of.ID})
	return fmt.Errorf(advice, names.Some("file", paths), in.of.ID, what, export)
}

func (h *History) mark(in *intent) {
	for _, id := range in.marks {
		h.Entries.MarkUndone(id)
	}
	for _, id := range in.unmarks {
		h.Entries.Unmark(id)
	}
}

// revive gives the history of projects that were gone to the folders that a restore has made for them.
func (h *History) revive(gone []Project) {
	for _, project := range gone {
		if made := (Project{Path: project.Path, Key: keyAt(project.Path)}); !h.Checkpoints.Has(made) {
			h.Checkpoints.Rekey(project, made)
		}
	}
}
