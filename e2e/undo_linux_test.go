package e2e

import (
	"os"
	"testing"
)

// The state folder is a file system of 8 MB, in a mount namespace.
func TestAnotherFileSystemAndAFullDisk(t *testing.T) {
	h := newHome(t)
	check(os.MkdirAll(h.path(".local/state"), 0o755))
	h.write("work/d/small", "precious")
	h.configure("checkpoints.enabled = false")
	h.write("steps", `mount -t tmpfs -o size=8m none ~/.local/state
agent() { AI_AGENT=test bash -c 'eval "$(agentsh init bash)"; '"$1"; }
outcomes() { agentsh log | awk 'NR > 1 { printf "%s %s, ", $(NF - 1), $NF }'; echo; }
agent 'rm -r d'
for name in a b; do head -c 3000000 /dev/urandom >$name; agent "rm $name"; done
head -c 6000000 /dev/urandom >c; agent 'rm c' 2>&1
cat /dev/zero >~/.local/state/filler 2>/dev/null
echo x >e; agent 'rm e; echo $?' 2>/dev/null
ls; outcomes
agentsh undo "$(agentsh log | awk '$NF == "d" { print $1 }')" >/dev/null; cat d/small`)
	argv := []string{"unshare", "--mount", "bash", h.path("steps")}
	if os.Geteuid() != 0 {
		argv = append([]string{"unshare", "--map-root-user"}, argv[1:]...)
	}
	out := h.succeed(argv...)
	h.contains(out, "refused `rm`", "the disk is too full for a copy", "\n0\nc\n", "kept d, \nprecious")
	h.lacks(out, "kept a,")
}
