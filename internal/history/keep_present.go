package history

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
)

// This file records the present before a restore, so that the restore can be taken back.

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
