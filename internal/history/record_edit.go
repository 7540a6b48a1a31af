package history

import (
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Edit is a call of an agent's edit tool, which its hook announces.
type Edit struct {
	Actor
	// Tool is its name, and Call tells this call from others of the session.
	Tool, Call string
	// Dir is the agent's folder. Paths are the files that it is about to write, by their real paths.
	Dir   string
	Paths []string
}

// RecordEdit takes a checkpoint of each project that holds one of the files.
// It watches those that no checkpoint holds.
func (h *History) RecordEdit(e Edit) (done Recorded) {
	now := time.Now()
	folders := []string{e.Dir}
	for _, path := range e.Paths {
		if repository := h.Dirs.RepositoryOf(files.ExistingParent(path)); repository != "" {
			folders = append(folders, repository)
		}
	}
	outside := slices.Clone(e.Paths)
	for i, root := range h.withSessionsAbove(h.projectsOf(folders), e.Actor) {
		step := e.step(now)
		step.Only, step.IsAnnounced, step.Call = checkpoint.Edits, true, callOf(e.Call)
		step.Named = e.Paths
		for _, path := range e.Paths {
			if name, isInside := (&view{project: Project{Path: root}}).inside(files.AsSpelled(path)); isInside {
				step.Paths = append(step.Paths, name)
			}
		}
		// The agent's own project gets the step in any case, so that its session has all its edits.
		if len(step.Paths) == 0 && i > 0 {
			continue
		}
		step.Command = strings.Join(append([]string{e.Tool}, step.Paths...), " ")
		project := h.projectAt(root)
		done.note(h.record(project, step))
		outside = slices.DeleteFunc(outside, func(path string) bool { return h.isRecorded(project, path) })
	}
	done.NeedsEnd = h.watchEdit(e, now, outside) || done.NeedsEnd
	return done
}

// isRecorded reports whether the project's newest checkpoint has a real path, or knows that it is not there.
func (h *History) isRecorded(project Project, path string) bool {
	name, isInside := (&view{project: project}).inside(files.AsSpelled(path))
	step := h.newestStep(project)
	return isInside && step != nil && h.Checkpoints.TreeOf(step).At(name).Kind.IsKnown()
}

// callOf keeps the agent's own id out of the store.
func callOf(id string) string {
	if id == "" {
		return ""
	}
	return checkpoint.KeyOf(id)[:8]
}

// EndOfCall returns the ending for one call of a tool, or for "" all of the session's.
func (a Actor) EndOfCall(call string) Ending { return Ending{Session: a.Session, Call: callOf(call)} }
