//go:build unix

package restore

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestWhatAKilledRestoreHasLeftIsSwept(t *testing.T) {
	h := scratch.New(t, "mkdir -p p/new; cd p; n=.agentsh-undo-0123456789abcdef; touch .agentsh-undo-mine $n new/$n")
	plan := NewPlan(wishes{"p/x": oldFile, "p/new": nothing}.in(h))
	plan.Apply(nil)
	scratch.Equal(t, "the files", h.Sh("ls -A p | LC_ALL=C sort | xargs"), h.Sh("echo .agentsh-undo-mine x"))
}
