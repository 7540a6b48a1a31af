//go:build unix

package checkpoint

import (
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestAFileServersClockDoesNotFinishACheckpoint(t *testing.T) {
	f := newFixture(t, "echo old | tee same changed")
	sh, _ := f.writable(f.project)
	r := f.recorder(sh, f.project)
	settle()
	r.root = &node{}
	new(scanner).scan(r.root, f.project.Path, time.Time{})
	r.hasOwnClock = true
	partial := r.seal(r.root)
	f.Sh("echo new >p/changed")
	settle()
	r.look(sh)
	r.hasOwnClock = true
	// To a server whose clock is behind, the step lies in the future.
	step := &Step{Time: time.Now().Add(time.Hour), shelf: sh}
	step.setRoot(r.complete(f.TreeOf(step), partial, r.root, step.Time))
	scratch.Equal(t, "what is recorded", f.text(step, "same", "changed"), "old\nmissed\n")
}
