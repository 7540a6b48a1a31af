package history

import (
	"math"
	"time"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Status says how well a project is covered.
type Status struct {
	// Project is empty for a folder that is never recorded, and WhyNot then says why.
	Project string `json:"project"`
	WhyNot  string `json:"whyNot,omitempty"`
	Enabled bool   `json:"enabled"`
	Steps   int    `json:"steps"`
	// Agent and Last are those of the newest command. Start begins its stretch of work.
	Agent  string    `json:"agent,omitempty"`
	Last   time.Time `json:"last,omitzero"`
	Start  time.Time `json:"start,omitzero"`
	Oldest time.Time `json:"oldest,omitzero"`
	// Bytes is the space of all projects' checkpoints and entries, and MaxBytes its limit.
	Bytes    int64     `json:"bytes"`
	MaxBytes int64     `json:"maxBytes"`
	LeftOut  []LeftOut `json:"leftOut"`
}

// LeftOut is a path that a checkpoint does not hold.
type LeftOut struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Status returns that of the project of a real folder.
func (t *Timeline) Status(dir string) Status {
	s := Status{Project: t.Checkpoints.ProjectOf(dir), MaxBytes: t.Checkpoints.MaxSize, LeftOut: []LeftOut{}}
	_, kept := t.Entries.Size()
	if s.Bytes = kept + t.Checkpoints.Used(); s.Project == "" {
		_, s.WhyNot = t.Dirs.RecordedProject(dir)
		return s
	}
	steps := t.Checkpoints.Steps(s.Project, math.MaxInt)
	if s.Steps = len(steps); s.Steps == 0 {
		return s
	}
	s.Oldest = steps[len(steps)-1].Time
	for _, step := range steps {
		if !step.IsRewind {
			s.Agent, s.Last, s.Start = step.Agent, step.Time, checkpoint.StartOf(steps).Time
			break
		}
	}
	for _, c := range checkpoint.Diff(t.Checkpoints.Nothing(), t.Checkpoints.TreeOf(steps[0]), nil) {
		if !c.IsKnown() {
			s.LeftOut = append(s.LeftOut, LeftOut{c.Path, c.After.Kind.Why()})
		}
	}
	return s
}
