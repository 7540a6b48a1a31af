package history

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/watch"
)

// Actor is an agent in one of its sessions.
type Actor struct {
	// Session is what SessionOf returns, or "".
	Agent, Session string
	// ReportsEdits: the agent's own hooks announce this session's edits.
	ReportsEdits bool
	Runs         Runs
}

// Runs are the ids of an agent's process, and of the one that has launched it. Either may be "".
type Runs = checkpoint.Runs

// SessionOf returns the id for whatever tells one of an agent's conversations from the others.
func SessionOf(agent, conversation string) string { return checkpoint.SessionID(agent, conversation) }

func (a Actor) step(at time.Time) checkpoint.Step {
	return checkpoint.Step{Time: at, Agent: a.Agent, Session: a.Session, ReportsEdits: a.ReportsEdits, Runs: a.Runs}
}

// Command is an agent's, which is about to run.
type Command struct {
	Actor
	// Line has no text for the agent's start.
	Line cmdline.Line
	// Shell is the pid of the one that runs it, or 0.
	Shell int
	// IsAnnounced: a hook tells of it, and will tell of the end of this Call. Tool, if not
	// empty, is the name of one that runs no line, and may write any file.
	IsAnnounced bool
	Call, Tool  string
}

// Recorded says what is left to do after a checkpoint.
type Recorded struct {
	// NeedsEnd: the step may write files, so End should be called when it is over.
	NeedsEnd    bool
	NeedsUpkeep bool
}

func (r *Recorded) note(needsUpkeep bool) {
	r.NeedsEnd = true
	r.NeedsUpkeep = r.NeedsUpkeep || needsUpkeep
}

// agentStarts stands in the log for a line with no text.
const agentStarts = "(the agent starts)"

// Record takes a checkpoint of each project that a command may change, and watches the other files that it names.
// It never fails, and prints nothing.
func (h *History) Record(c Command) (done Recorded) {
	step, line := c.step(time.Now()), c.Line
	// The value of any other variable may be a secret.
	line.Env = proc.EnvOf("HOME=" + h.Dirs.Home)
	folders, limit := reach(line)
	if c.Tool != "" {
		limit = ""
	}
	if c.IsAnnounced && limit == checkpoint.Reads {
		return done
	}
	step.Only, step.IsAnnounced, step.Call = limit, c.IsAnnounced, callOf(c.Call)
	if line.Text == "" && c.Tool == "" && !c.ReportsEdits {
		step.EarlyRun = c.Runs[0]
	}
	step.IsTool = c.Tool != ""
	step.Shell, step.Ending = c.Shell, Ending{Shell: c.Shell}
	if c.Shell != 0 && limit != checkpoint.Reads {
		step.Born, _ = proc.StartOf(c.Shell)
	}
	projects, watched := h.projectsOf(folders), watch.Step{Step: step, Dir: effect.Path(line.Dir)}
	if limit != checkpoint.Reads {
		projects = h.withSessionsAbove(projects, c.Actor)
		inside, outside := h.namedBy(line, projects)
		projects, watched.Targets = h.cover(projects, outside)
		step.Named = inside
		for _, n := range outside {
			step.Named = append(step.Named, n.path)
		}
		watched.Step.Command = cmp.Or(c.Tool, summaryOf(line, line.Dir))
	}
	// Meanwhile, so that copying a large file takes none of the checkpoints' time.
	isWatched := make(chan bool, 1)
	go func() { isWatched <- h.Watched.Begin(watched) }()
	for _, project := range h.knownFirst(projects) {
		step.Command = watched.Step.Command
		if step.Command == "" || project.Path != line.Dir {
			step.Command = cmp.Or(c.Tool, summaryOf(line, project.Path))
		}
		done.note(h.record(project, step))
	}
	done.NeedsEnd = <-isWatched || done.NeedsEnd
	done.NeedsEnd = done.NeedsEnd && limit != checkpoint.Reads
	done.NeedsUpkeep = done.NeedsUpkeep || h.isUpkeepDue()
	return done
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
	for i, dir := range folders {
		if slices.Contains(folders[:i], dir) {
			continue // each command of a line has its folder here, and judging one takes a hundred system calls
		}
		project, _ := h.Dirs.RecordedProject(files.AsSpelled(dir))
		covers := func(other string) bool {
			return other == project || (files.Within(project, other) && h.Dirs.RepositoryOf(project) != project)
		}
		if project != "" && files.Exists(project) && !slices.ContainsFunc(projects, covers) {
			projects = append(projects, project)
		}
	}
	return projects
}

// withSessionsAbove adds the projects around the first in which a session with hooks is at work, as after
// its `cd` into a submodule. Without a step there, what it changes would count as another's.
func (h *History) withSessionsAbove(projects []string, a Actor) []string {
	if !a.ReportsEdits || len(projects) == 0 || checkoutOf(projects[0]) != "" {
		return projects
	}
	for dir := filepath.Dir(projects[0]); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !slices.Contains(projects, dir) && h.hasLately(h.projectAt(dir), a.Session) {
			projects = append(projects, dir)
		}
	}
	return projects
}

// hasLately reports whether one of a project's last checkpoints is a session's.
func (h *History) hasLately(project Project, session string) bool {
	const mostRead = 100 // a command waits for this
	read := 0
	for step := range h.Checkpoints.Steps(project) {
		if step.BeginsStep() && step.Session == session {
			return true
		}
		read++
		if read == mostRead {
			break
		}
	}
	return false
}
