package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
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

// intent is what a verb wishes for, and what follows once that is so.
type intent struct {
	wishes []restore.Item
	// anew, if not nil, returns the wishes after another look at the present files.
	anew func() []restore.Item
	// inGit are the wishes for git's state. They have no version that could be exported.
	inGit []restore.Item
	// git has the entries whose refs and staged files are wanted too.
	git    []*keep.Entry
	source Source
	of     Heading
	// project is the zero Project for an entry alone. base is the folder that Request.To stands for.
	project Project
	base    string
	// marks are the ids that count as taken back afterwards, and unmarks those that no longer do.
	marks, unmarks []string
	// moves are those that are wanted. moved have been carried out, for which the folders were made.
	moves, moved []move
	made         []string
	// reopened has the earlier modes of the folders that had to be made readable first.
	reopened map[string]fs.FileMode
	notes    []string
	unknown  pathSet
	// isOfPath: it is for an earlier version of a path.
	isOfPath    bool
	keepsOthers bool
}

// hold makes restores take turns, and keeps pruning off what they read.
func (h *History) hold() (release func()) {
	spareMemory()
	unlock := h.Entries.Lock()
	unshare := h.Checkpoints.Hold()
	return func() {
		unshare()
		unlock()
	}
}

// plan returns what comes of the wishes, and the part of git's state that they displace.
func (in *intent) plan(to string) (*restore.Plan, []effect.Repository) {
	if to != "" {
		return in.planExport(to), nil
	}
	wishes := slices.Concat(in.wishes, in.inGit)
	var displaced []effect.Repository
	for _, e := range in.git {
		for i := range e.Git {
			part := e.GitPart(i)
			wishes = append(wishes, slices.DeleteFunc(wishesOfGit(part), in.hasInGit)...)
			if len(part.Displaces.Refs)+len(part.Displaces.Staged) > 0 {
				displaced = append(displaced, part.Displaces)
			}
		}
	}
	plan := restore.NewPlan(wishes)
	for _, it := range plan.Items {
		if _, isReopened := in.reopened[it.Path]; isReopened && it.Outcome == restore.AlreadySo {
			it.Outcome = restore.Restored
		}
	}
	return plan, displaced
}

// hasInGit reports whether a checkpoint already brings back a ref that an entry has kept.
func (in *intent) hasInGit(wish restore.Item) bool {
	bringsItBack := func(other restore.Item) bool {
		return other.Path == wish.Path && other.Outcome == restore.Undecided
	}
	return slices.ContainsFunc(in.inGit, bringsItBack)
}

func (in *intent) planExport(to string) *restore.Plan {
	moved := func(path string) string { return filepath.Join(to, strings.TrimPrefix(path, in.base)) }
	var wishes []restore.Item
	for _, wish := range withAllOfDatabases(in.wishes) {
		switch {
		case wish.Outcome != restore.Undecided:
			wishes = append(wishes, wish)
		case wish.Wanted.Kind != restore.Nothing:
			wish.Path = moved(wish.Path)
			wishes = append(wishes, wish)
		}
	}
	for _, e := range in.git {
		for i := range e.Git {
			wishes = append(wishes, wishesOfGit(e.GitExport(i, to, moved))...)
		}
	}
	return restore.NewExport(wishes)
}

func wishesOfGit(part *keep.GitPart) (wishes []restore.Item) {
	all := restore.Version{Kind: restore.InGit, Put: sync.OnceValue(part.Put)}
	for _, path := range part.Paths {
		wishes = append(wishes, restore.Item{Path: path, Wanted: all})
	}
	return wishes
}

// commonFolder returns the deepest one that holds all the paths of the intent.
func (in *intent) commonFolder() (folder string) {
	var paths []string
	for _, wish := range in.wishes {
		paths = append(paths, wish.Path)
	}
	for _, e := range in.git {
		paths = append(paths, e.AllPaths()...)
	}
	for _, path := range paths {
		folder = cmp.Or(folder, filepath.Dir(path))
		for !files.Within(filepath.Dir(path), folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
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

// recordedAmong returns the projects that have steps, and that a plan changes.
func (h *History) recordedAmong(first Project, plan *restore.Plan) (projects []Project) {
	recorded := h.Checkpoints.Projects()
	if first.Path != "" && slices.ContainsFunc(plan.Items, func(it *restore.Item) bool { return it.How != "" }) {
		projects = append(projects, first) // git's folder may lie outside it
	}
	covered, asked := pathSet{}, map[string]bool{}
	for _, it := range plan.With(restore.Restored) {
		isRoot := slices.ContainsFunc(recorded, func(project Project) bool { return project.Path == it.Path })
		isSettled := covered.has(it.Path) || asked[filepath.Dir(it.Path)]
		if isSettled && !isRoot {
			continue
		}
		asked[filepath.Dir(it.Path)] = true
		project := first
		if isRoot || !files.Within(it.Path, first.Path) {
			project = h.ProjectOfPath(it.Path)
		}
		if project.Path != "" && !slices.Contains(projects, project) && h.viewOf(project).hasSteps() {
			projects = append(projects, project)
			covered.add(project.Path)
		}
	}
	return projects
}

func entryFor(in *intent, command string, r Request, displaced restore.Displaced) keep.Entry {
	record := &keep.Restore{Of: in.of.ID, Marks: in.marks, IsReturn: in.source == FromMoment || in.isOfPath}
	for _, m := range in.moved {
		record.Moves = append(record.Moves, [2]effect.Path{effect.Path(m.from), effect.Path(m.to)})
	}
	for _, path := range displaced.Absent {
		record.Absent = append(record.Absent, effect.Path(path))
	}
	for _, path := range slices.Sorted(maps.Keys(displaced.Folders)) {
		record.Folders = append(record.Folders, keep.Folder{Path: effect.Path(path), Mode: displaced.Folders[path]})
	}
	dir := effect.Path(cmp.Or(in.project.Path, r.Dir))
	return keep.Entry{ID: checkpoint.NewID(), Agent: r.Agent, Dir: dir, Command: command, Restore: record}
}

// keepPresent records all that is needed to take a restore back, and returns the id that does so.
func (h *History) keepPresent(
	projects []Project, e keep.Entry, lost []effect.File, inGit []effect.Repository,
) (string, error) {
	step := checkpoint.Step{ID: e.ID, Time: time.Now(), Agent: e.Agent, Command: e.Command, IsRewind: true}
	for _, project := range projects {
		// The step only ends the one before it. The entry is what takes the restore back.
		_ = h.Checkpoints.RecordWhole(project, step)
	}
	h.Checkpoints.MakeRoom()
	if len(lost)+len(inGit)+len(e.AllPaths()) == 0 && !e.Restore.MovesRefs {
		return "", nil // it only adds a branch or a stash to a repository that has no checkpoints
	}
	err := h.Entries.KeepDisplaced(e, effect.Effect{Files: lost, Git: inGit})
	if err != nil && len(lost)+len(inGit)+len(e.Restore.Folders)+len(e.Restore.Moves) == 0 && !e.Restore.MovesRefs {
		return "", nil // it displaces nothing, so a disk that is too full for the record need not stop it
	}
	return e.ID, err
}

// revive gives the history of projects that were gone to the folders that a restore has made for them.
func (h *History) revive(gone []Project) {
	for _, project := range gone {
		if made := (Project{Path: project.Path, Key: keyAt(project.Path)}); !h.Checkpoints.Has(made) {
			h.Checkpoints.Rekey(project, made)
		}
	}
}
