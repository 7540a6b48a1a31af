//go:build unix

package doctor

import (
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestAStoreThatCannotBeUsedIsAFault(t *testing.T) {
	for mode, want := range map[string]string{"700": OK, "777": Fault} {
		h, got := scratch.New(t, "mkdir -p .local/state/agentsh/undo/v1; chmod "+mode+" .local/state/agentsh/undo/v1"), Finding{}
		d := Doctor{History: history.Open(places.Locate(h.Lookup), config.Undo{}), Report: func(f Finding) { got = f }}
		d.checkStore()
		scratch.Equal(t, "the status with mode "+mode, got.Status, want)
	}
}

func TestAnotherAgentshOnPathIsAFault(t *testing.T) {
	h := scratch.New(t, "")
	ours := h.Write("new/agentsh", "#!/bin/sh\n")
	h.Write("old/agentsh", "#!/bin/sh\n")
	for folder, want := range map[string]string{"new": OK, "old": Fault, "none": Warning} {
		t.Setenv("PATH", h.Path(folder))
		d := Doctor{Planner: &install.Planner{}, Report: func(f Finding) { scratch.Equal(t, folder, f.Status, want) }}
		d.Binary = ours
		d.checkPath()
	}
}
