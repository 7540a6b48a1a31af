//go:build unix

package checkpoint

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestASparseFileIsAFile(t *testing.T) {
	f := newFixture(t, "dd if=/dev/null of=disk bs=1024 seek=1024")
	scratch.Equal(t, "the length of its content", len(f.text(f.record(), "disk")), 1<<20)
}
