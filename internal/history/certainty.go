package history

import (
	"slices"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/patch"
)

// Certainty says whether a line's changes are all.
type Certainty int

const (
	// AllKnown means that they are.
	AllKnown Certainty = iota
	// RecordedKnown leaves open what has happened inside a folder that is left out on purpose, or on a remote.
	RecordedKnown
	// PartlyKnown is for a checkpoint that was cut short.
	PartlyKnown
	// NothingKnown is for one that is missing, damaged or no longer kept.
	NothingKnown
)

// certainty says whether the row's changes, which are given, are all.
func (r *Row) certainty(changes []checkpoint.Change) Certainty {
	switch {
	case r.IsStep() && r.Step.Only == checkpoint.Reads:
		return AllKnown
	case len(r.spans) == 0:
		return RecordedKnown
	case r.before().At(".").Kind.IsGap(), r.after().At(".").Kind.IsGap():
		return NothingKnown
	case slices.ContainsFunc(changes, touchesGap):
		return PartlyKnown
	case mayHavePushed(r.Step):
		return RecordedKnown
	case !r.Step.SeesAll, slices.ContainsFunc(r.spans, func(s *span) bool { return len(s.running) > 1 }):
		return RecordedKnown
	}
	return AllKnown
}

// Certainty says whether the changes of a patch of the row are all.
func (r *Row) Certainty(p patch.Patch) Certainty { return r.certainty(p.Changes) }

// touchesGap is true of a change of which one side is missing from its checkpoint.
func touchesGap(c checkpoint.Change) bool { return c.Before.Kind.IsGap() || c.After.Kind.IsGap() }
