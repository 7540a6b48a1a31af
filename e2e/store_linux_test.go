package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/crash"
)

// onASmallDisk runs a script in a project, with HOME on a file system of 16 MiB that only the script sees.
func (h *home) onASmallDisk(script string) string {
	unshare := []string{"unshare", "--user", "--map-root-user", "--mount-proc", "--pid", "--fork"}
	if r := h.run(append(unshare, "true")...); r.code != 0 {
		h.t.Skip("there are no user namespaces:", r.stderr)
	}
	// In a namespace of its own, any agentsh that ps shows is one of the command's short-lived processes.
	const prepare = `mount -t tmpfs -o size=16m none ~; mkdir ~/p ~/tmp; cd ~/p
		patiently() { "$@"; while ps -C agentsh -o stat= | grep -qv Z; do sleep 0.05; done; }
		` + agentFunction
	return h.succeed(append(unshare, "bash", "-ec", prepare+script)...)
}

func TestARewindWorksOnAFullDisk(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.contains(h.onASmallDisk(`seq 9000 >notes; echo one >a
		patiently agent 'rm notes; echo two >a'
		cat /dev/zero >~/filler 2>/dev/null || true
		agentsh rewind start --yes
		echo "back: $(wc -l <notes) $(cat a)"`), "back: 9000 one\n")
}

func TestRecordingTakesAtMostHalfOfASmallDisk(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	out := h.onASmallDisk(`echo precious >notes
		for round in $(seq 13); do
			head -c 2000000 /dev/urandom >data
			patiently agent 'echo >notes'
			echo $(du -sk ~/.local/state/agentsh/checkpoints | cut -f1) $(df -k --output=avail ~ | tail -1)
		done | sort -n | tail -1
		agentsh rewind start ./notes --yes >/dev/null; cat notes`)
	var taken, free int
	var notes string
	must(fmt.Sscan(out, &taken, &free, &notes))
	// The log and its listings are always let in.
	const forTheLog = 64
	if taken < 4000 || taken > (taken+free)/2+forTheLog {
		t.Errorf("the store has taken up to %d kB, and left %d", taken, free)
	}
	h.equal("the source at the start", notes, "precious")
}

// That release stored large files whole. Upkeep cuts them, and is killed here before each of its changes in turn.
func TestTheThirdReleasesStoreIsWholeWhereverItsUpkeepIsKilled(t *testing.T) {
	t.Parallel()
	wasKilled := true
	for point := 1; wasKilled && !t.Failed() && !t.Skipped(); point++ {
		h := newHome(t)
		h.thawThirdRelease()
		check(os.Remove(h.path(shelfInHome + "/usage"))) // as good as six hours since the last pruning
		wasKilled = crash.Before(t, point, h.command("agentsh", "upkeep", "--run"))
		if !wasKilled {
			h.equal("the files in pieces", fmt.Sprint(len(must(filepath.Glob(h.path(shelfInHome+"/lists/*"))))), "2")
			h.equal("those left whole", h.succeed("find", h.path(shelfInHome+"/objects"), "-size", "+1024k"), "")
		}
		h.succeed("agentsh", "rewind", frozenWrongEdit, "--to", h.path("later"))
		h.holds("later", map[string]string{"src/app.txt": "two\n", "large.txt": otherLarge})
		h.succeed("agentsh", "rewind", "start", "--yes")
		h.holds("work", frozenStart)
		h.requireDrafts()
		if t.Failed() {
			t.Log("upkeep was killed before its change number", point)
		}
	}
}
