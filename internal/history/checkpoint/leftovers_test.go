//go:build unix

package checkpoint

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestARestoresHalfWrittenFileIsNoChange(t *testing.T) {
	f := newFixture(t, "")
	got := f.changedBy("touch .agentsh-undo-0123456789abcdef .agentsh-undo-mine")
	scratch.Equal(t, "the changes", got, ".agentsh-undo-mine")
}
