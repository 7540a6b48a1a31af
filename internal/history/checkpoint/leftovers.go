package checkpoint

import (
	"os"
	"path/filepath"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// isLeftover is true of a file that a restore is writing, or was when it was killed. That is no part of the project.
func isLeftover(name string, now status) bool { return now.kind != Folder && files.IsTemp(name) }

// dropLeftover also deletes one that has lain for longer than any restore takes.
// It reports whether the node has changed.
func (s *scanner) dropLeftover(n *node, now status, dir string) bool {
	const abandoned = 10 * time.Minute
	if s.sweeps && s.started.Sub(time.Unix(0, now.changed)) > abandoned {
		_ = os.Remove(filepath.Join(dir, n.Name))
	}
	wasRecorded := n.Kind != Absent
	*n = node{Entry: Entry{Name: n.Name}}
	return wasRecorded
}
