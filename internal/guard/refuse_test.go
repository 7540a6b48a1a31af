//go:build unix

package guard

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestBothStoresAreProtected(t *testing.T) {
	const state = ".local/state/agentsh/"
	h := scratch.New(t, "mkdir -p "+state+"undo "+state+"checkpoints "+state+"direnv")
	for name, want := range map[string]bool{"undo": true, "checkpoints": true, "direnv": false} {
		refusal := guardOf(h).check(h.Dir, []string{"rm", "-rf", state + name})
		scratch.Equal(t, "whether deleting "+name+" is refused", refusal != nil, want)
	}
}
