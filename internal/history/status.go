package history

import (
	"errors"
	"fmt"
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

// Status tells how well the project of a real folder is covered.
func (h *History) Status(dir string) Status {
	s := Status{Bytes: h.Size(), MaxBytes: h.Checkpoints.MaxSize, LeftOut: []LeftOut{}}
	project := h.ProjectOf(dir)
	v := h.viewOf(project)
	if _, whyNot := h.Dirs.RecordedProject(dir); whyNot != "" && (project.Path == "" || !v.hasSteps()) {
		s.WhyNot = whyNot
		return s
	}
	s.Project = project.Path
	for row := range v.commands() {
		if !row.IsStep() || row.Step.IsDamaged || row.Step.IsExpired {
			continue
		}
		if s.Steps == 0 {
			s.LeftOut = leftOutOf(row.before())
		}
		if s.Last.IsZero() && !row.Step.IsRewind {
			s.Agent, s.Last = row.Step.Agent, row.Step.Time
		}
		s.Steps++
		s.Oldest = row.Step.Time
	}
	if first := v.start(); first != nil && !first.IsExpired {
		s.Start = first.Time
	}
	return s
}

func leftOutOf(tree checkpoint.Tree) []LeftOut {
	list := []LeftOut{}
	tree.Walk(nil, func(path string, e checkpoint.Entry) {
		switch {
		case e.Kind.IsKnown():
		case (checkpoint.Change{Path: path, Before: e}).IsOfGit():
			list = append(list, LeftOut{path, "a repository's own folder"})
		default:
			list = append(list, LeftOut{path, e.Kind.Why()})
		}
	})
	return list
}

// WriteProblem returns why the next command would get no checkpoint in the store, or nil.
func (h *History) WriteProblem() error {
	switch err := h.Checkpoints.WriteProblem(); {
	case errors.Is(err, checkpoint.ErrOnlyStandIn):
		return fmt.Errorf("%s cannot be written, so %w", h.Show(h.Dirs.State), err)
	case err != nil:
		return fmt.Errorf("no checkpoint can be written, so nothing new is recorded: %w", err)
	}
	return nil
}
