//go:build unix

package history

import (
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

const shelfInHome = ".local/state/agentsh/checkpoints/v1"

func TestARewindToAStartThatIsOlderThanDaysFails(t *testing.T) {
	f := newFixture(t, "echo precious >notes")
	f.limits.Days = 1
	for _, ago := range []time.Duration{25 * time.Hour, 23 * time.Hour} {
		h, step := f.open(), checkpoint.Step{Time: time.Now().Add(-ago), Agent: "test"}
		scratch.Equal(t, "the error of recording", h.Checkpoints.RecordWhole(h.projectAt(f.project), step), nil)
		f.sh("echo >notes")
	}
	f.Sh("rm " + shelfInHome + "/usage")
	f.open().Upkeep()
	scratch.Fails(t, errorOf(f.rewind("start")), "no longer kept")
}

func TestARewindFromAnEmptiedStoreBlamesTheStore(t *testing.T) {
	f := newFixture(t, "echo 1 >a")
	f.step("echo 2 >a")
	f.Sh("rm " + shelfInHome + "/objects/*")
	scratch.Fails(t, errorOf(f.rewind("start")), "damaged")
	f.has("cat a", "2")
}
