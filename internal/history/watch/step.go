package watch

import (
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Step is one that may write files, whether or not any project has a checkpoint of it.
type Step struct {
	// Step has no tree.
	Step checkpoint.Step `json:"step"`
	Dir  effect.Path     `json:"dir"`
	// Targets are the files that it names.
	Targets []Target `json:"targets,omitempty"`
}

// Target is a real path that a step may write.
type Target struct {
	Path effect.Path `json:"path"`
	// IsCovered: a checkpoint holds it, so naming it only tells who has changed it.
	IsCovered bool `json:"covered,omitempty"`
	// IsSecret: it must not be copied. If it changes all the same, the log says that it was not kept.
	IsSecret bool `json:"secret,omitempty"`
}

func (s *Step) names(path effect.Path) bool {
	return slices.ContainsFunc(s.Targets, func(t Target) bool { return t.Path == path })
}

func (s *Step) isOver(e checkpoint.Ending) bool {
	return e.Ends(&s.Step) || time.Since(s.Step.Time) >= checkpoint.LongestStep
}

// authorOf returns the step that has left a file as it is now, or nil if that is not known.
func authorOf(running []*Step, path effect.Path, now checkpoint.Status) *Step {
	var able, naming []*Step
	for _, s := range slices.Backward(running) {
		changed := now.Changed
		if now.Kind == checkpoint.Absent {
			changed = time.Now()
		}
		switch {
		case changed.Sub(s.Step.Time) > checkpoint.LongestStep+time.Minute: // its end was never seen
		case s.Step.Only == checkpoint.Deletes && now.Kind != checkpoint.Absent:
		case s.names(path):
			naming = append(naming, s)
		case s.Step.Only != checkpoint.Edits:
			able = append(able, s)
		}
	}
	if len(naming) > 0 {
		able = naming
	}
	isOfAnotherSession := func(s *Step) bool { return s.Step.Session != able[0].Step.Session }
	if len(able) == 0 || slices.ContainsFunc(able, isOfAnotherSession) {
		return nil
	}
	return able[0]
}
