package dropin

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// State is that of an agent's hooks.
type State string

// The states.
const (
	InPlace State = "in place"
	// Lacking can be mended by `setup`, Offered by `setup --shared`, and Blocked only by the person.
	Lacking State = "lacking"
	Offered State = "offered"
	Blocked State = "blocked"
	// None: there are none to be had.
	None State = "none"
)

// Coverage is how much agentsh sees of one agent.
type Coverage struct {
	Agent string `json:"agent"`
	Label string `json:"label"`
	// Commands is when one last reached a shell of ours, and Edits when its hooks last told of a tool that may write.
	Commands time.Time `json:"lastCommand,omitzero"`
	Edits    time.Time `json:"lastHook,omitzero"`
	Hooks    State     `json:"hooks"`
	// Why says what keeps its edits from being seen, or what may.
	Why string `json:"why,omitempty"`
}

// StateOf returns that of an agent's hooks, and the Why of its Coverage.
func (s Set) StateOf(m *rules.Module) (State, string) {
	switch {
	case !slices.Contains(s.Agents(), m):
		return None, "agentsh has no hooks for it"
	case !s.Config.For(m.Name).Checkpoints:
		return None, "its checkpoints are off"
	}
	switch missing := s.Missing(m); {
	case len(missing) == 0 && s.IsLinked():
		return InPlace, m.Hooks.Notice
	case len(missing) > 0 && missing[0].Obstacle != nil:
		return Blocked, fmt.Sprintf("%s %v", s.Dirs.Abbreviate(missing[0].Path), missing[0].Obstacle)
	case len(missing) > 0 && missing[0].IsOffer:
		return Offered, "`agentsh setup --shared` adds its hooks"
	}
	return Lacking, "`agentsh setup` adds its hooks"
}

// WasSeen reports whether the agent has been at work.
func (c Coverage) WasSeen() bool { return !c.Commands.IsZero() || !c.Edits.IsZero() }

// IsSilent: the hooks are in place, but have not told of its last command, as they would have.
func (c Coverage) IsSilent() bool {
	return c.Hooks == InPlace && !c.Commands.IsZero() && c.Commands.Sub(c.Edits) > checkpoint.LongestStep
}

// Describe says it in a line. when words a time.
func (c Coverage) Describe(when func(time.Time) string) string {
	commands := "no command seen yet"
	if !c.Commands.IsZero() {
		commands = "commands seen, last at " + when(c.Commands)
	}
	var edits string
	switch {
	case c.Hooks != InPlace:
		return commands + "; edits not seen: " + c.Why
	case c.IsSilent() && c.Edits.IsZero():
		edits = "edits not seen: its hooks are in place, but have not run"
	case c.IsSilent():
		edits = "edits not seen since " + when(c.Edits) + ", though its hooks are in place"
	case c.Edits.IsZero():
		edits = "no edit seen yet, but its hooks are in place"
	default:
		return commands + "; edits seen, last at " + when(c.Edits)
	}
	if c.Why != "" {
		edits += ". " + c.Why
	}
	return commands + "; " + edits
}
