package history

import (
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Command is an agent's, which is about to run.
type Command struct {
	Agent string
	// Line has no text for the agent's start.
	Line cmdline.Line
	// Shell is the pid of the one that runs it, or 0.
	Shell int
}

// agentStarts stands in the log for a line with no text.
const agentStarts = "(the agent starts)"

// Record takes a checkpoint of each project that a command may change. It never fails, and prints nothing.
// It reports whether it has left work for Upkeep.
func (h *History) Record(c Command) (needsUpkeep bool) {
	now := time.Now()
	line := c.Line
	// The value of any other variable may be a secret.
	line.Env = proc.EnvOf("HOME=" + h.Dirs.Home)
	folders, limit := reach(line)
	for _, path := range h.projectsOf(folders) {
		step := checkpoint.Step{Time: now, Agent: c.Agent, Command: summaryOf(line, path), Shell: c.Shell, Only: limit}
		isPartial := h.record(h.projectAt(path), step)
		needsUpkeep = needsUpkeep || isPartial
	}
	return needsUpkeep || h.isUpkeepDue()
}

func (h *History) record(project Project, step checkpoint.Step) (isPartial bool) {
	isPartial = h.Checkpoints.Record(project, step)
	if checkout := checkoutOf(project.Path); checkout != "" {
		h.Checkpoints.NoteRepository(project, checkout)
	}
	return isPartial
}

// reach returns the folders that count for a line: its own, and each that it enters to do more than read.
// It also returns the most that the line can do to files.
func reach(line cmdline.Line) (folders []string, limit checkpoint.Limit) {
	commands, whole := line.Commands()
	commands, innerWhole := cmdline.Unwrap(commands, line.Env)
	if !whole || !innerWhole {
		return append([]string{line.Dir}, cmdline.Folders(line.WithGuesses().Unwrapped())...), ""
	}
	writers := slices.DeleteFunc(commands, cmdline.Command.OnlyReads)
	switch {
	case line.Text == "":
	case len(writers) == 0:
		limit = checkpoint.Reads
	case !slices.ContainsFunc(writers, doesMoreThanDelete):
		limit = checkpoint.Deletes
	}
	return append([]string{line.Dir}, cmdline.Folders(writers)...), limit
}

func doesMoreThanDelete(c cmdline.Command) bool {
	return c.Output != "" || !slices.Contains([]string{"rm", "rmdir", "unlink"}, c.Program())
}

// projectsOf leaves out a plain folder that lies in one of the earlier projects.
func (h *History) projectsOf(folders []string) (projects []string) {
	const most = 4
	for _, dir := range folders {
		project, _ := h.Dirs.RecordedProject(files.AsSpelled(dir))
		covers := func(other string) bool {
			return other == project || (files.Within(project, other) && h.Dirs.RepositoryOf(project) != project)
		}
		if project != "" && len(projects) < most && files.Exists(project) && !slices.ContainsFunc(projects, covers) {
			projects = append(projects, project)
		}
	}
	return projects
}
