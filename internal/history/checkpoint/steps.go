package checkpoint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"time"
)

// Step is a line of a project's log: a checkpoint, and most often the command that came after it.
type Step struct {
	ID    string    `json:"id"`
	Time  time.Time `json:"time"`
	Agent string    `json:"agent"`
	// Command holds only programs, their subcommands, and paths in the project.
	Command string `json:"command"`
	// Tree is the listing of the project's root, and Head the commit that was checked out.
	Tree Hash   `json:"tree"`
	Head string `json:"head,omitempty"`
	// Git and Lost are listings too, or zero; see gitstate.go.
	Git  Hash `json:"git,omitzero"`
	Lost Hash `json:"lost,omitzero"`
	// Mode is that of the project's own folder, or 0 if it is not known.
	Mode fs.FileMode `json:"mode,omitempty"`
	// Missed counts the names that there was no time for. Finished: no more of them can be had.
	Missed   int64 `json:"missed,omitempty"`
	Finished bool  `json:"finished,omitempty"`
	// IsRewind: the command is agentsh's own, and so no part of an agent's work.
	IsRewind bool `json:"rewind,omitempty"`
	// Shell is the pid of the shell that ran the command, if that is known.
	Shell int `json:"shell,omitempty"`
	// Born tells that shell from others that have had its pid.
	Born int64 `json:"born,omitempty"`
	// Session is the id of the agent's conversation, if that is known.
	Session string `json:"session,omitempty"`
	// IsAnnounced: a hook has told of the step, and ends it by its Call. The shell's own step Replaces such a one.
	IsAnnounced bool   `json:"announced,omitempty"`
	Call        string `json:"call,omitempty"`
	Replaces    string `json:"replaces,omitempty"`
	// IsTool: it is the call of a tool that runs no shell.
	IsTool bool `json:"tool,omitempty"`
	// Paths are the files that an edit tool names.
	Paths []string `json:"paths,omitempty"`
	// IsEnd: the checkpoint was taken when a step had ended, and begins none.
	IsEnd bool `json:"end,omitempty"`
	// Running are the ids of the earlier steps that had not ended yet.
	Running []string `json:"running,omitempty"`
	// IsSeen: hooks report the edits of all agents at work here. Unseen is when one last worked whose do not.
	IsSeen bool      `json:"seen,omitempty"`
	Unseen time.Time `json:"unseen,omitzero"`
	// EarlyRun is the process of an agent's start, if its hooks had not spoken yet. A later step VouchesFor such starts.
	EarlyRun   string   `json:"early,omitempty"`
	VouchesFor []string `json:"vouches,omitempty"`
	// IsInner: a shim has taken this checkpoint in the middle of the command before it.
	IsInner bool `json:"inner,omitempty"`
	// Only is what the command's own line can do to files, if that is less than anything.
	Only Limit `json:"only,omitempty"`
	// SeesAll: no folder was left out but .git, so what it does not show has not changed.
	SeesAll bool `json:"all,omitempty"`
	// IsExpired: its files are gone, and it stays only to mark the start of a stretch of work.
	IsExpired bool `json:"expired,omitempty"`
	// IsDamaged stands for a line that cannot be read. Nothing else is known of it.
	IsDamaged bool `json:"damaged,omitempty"`
	// Continues: the pause before it is only that of steps which release 1f12d31 has dropped.
	Continues bool `json:"continues,omitempty"`

	// These are known only while the line is written: whether the agent's hooks report its edits,
	// what has just ended, and the agent's processes.
	ReportsEdits bool   `json:"-"`
	Ending       Ending `json:"-"`
	Runs         Runs   `json:"-"`
	// Named are the real paths that the step may write, as far as it names them. A scan in a hurry still looks there.
	Named []string `json:"-"`

	Project Project `json:"-"`
	shelf   shelf
}

// Limit is the most that a line can do to files.
type Limit string

// The limits, but for the empty one, which is none.
const (
	Reads   Limit = "reads"
	Deletes Limit = "deletes"
	// Edits is that of a tool which writes only the files that it names.
	Edits Limit = "edits"
)

// Pause is how long agents must rest for a new stretch of work to begin.
const Pause = 3 * time.Hour

// BeginsStep is false of a checkpoint in the middle or at the end of one.
func (s *Step) BeginsStep() bool { return !s.IsEnd && !s.IsInner }

// IsAgents reports whether the line begins a step of an agent's.
func (s *Step) IsAgents() bool { return s.BeginsStep() && !s.IsRewind && !s.IsDamaged }

// Follows reports whether a step is in the same stretch of work as the one before it.
func (s *Step) Follows(earlier *Step) bool { return s.Continues || s.Time.Sub(earlier.Time) < Pause }

// NewID returns an id for a step or an entry.
func NewID() string { return fmt.Sprintf("%08x", rand.Uint32()) }

func (s *Step) begin(sh shelf, project Project) {
	s.ID = cmp.Or(s.ID, NewID())
	s.Project = project
	s.shelf = sh
	s.Mode = modeOf(project.Path)
}

func modeOf(folder string) fs.FileMode {
	now, _ := statusOf(folder)
	return now.mode
}

func (s *Step) setGit(g recordedGit) { s.Head, s.Git, s.Lost = g.head, g.state, g.lost }

func (s *Step) setRoot(root Entry) {
	if root.Kind != Folder {
		root = Entry{Kind: Missed}
	}
	s.Tree, s.Missed = root.Object, root.missed()
}

func (s *Step) root() Entry {
	switch {
	case s.IsDamaged:
		return Entry{Kind: Damaged}
	case s.IsExpired:
		return Entry{Kind: Expired}
	case s.Tree == Hash{}:
		return Entry{Kind: Missed}
	}
	return Entry{Kind: Folder, Object: s.Tree, Size: s.Missed, Mode: s.Mode}
}

// TreeOf returns the files before a step.
func (s *Store) TreeOf(step *Step) Tree { return Tree{root: step.root(), store: s, shelf: step.shelf} }

// write appends the step. A later line with the same id takes the place of an earlier one.
func (s *Step) write() error {
	line, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return appendLine(s.shelf.of(s.Project, "steps"), line)
}

// StartOf returns the first step of the newest stretch of agents' work, or nil. The steps are newest
// first. It returns a damaged step if that may have been the first.
func StartOf(steps iter.Seq[*Step]) *Step {
	var start, damaged *Step
	for step := range steps {
		switch {
		case step.IsDamaged:
			damaged = step
		case !step.IsAgents() && !step.IsExpired:
		case start != nil && !start.Follows(step):
			return cmp.Or(damaged, start)
		default:
			start, damaged = step, nil
		}
	}
	return cmp.Or(damaged, start)
}
