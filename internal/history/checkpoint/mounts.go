package checkpoint

import (
	"crypto/sha256"
	"path/filepath"
	"sync"

	"github.com/agentsh/agentsh/internal/files"
)

// A scan stops at another mount, and never touches it: a thread that waits for one keeps the process from ending.

// mountAt returns the mount on a name in a folder.
func (s *scanner) mountAt(dir, name string) (mount files.Mount, isMount bool) {
	if len(s.mounts) == 0 {
		return mount, false
	}
	mount, isMount = s.mounts[filepath.Join(dir, name)]
	// git is asked about its folder in any case, and a sandbox may bind that from elsewhere.
	isOwnRepository := name == ".git" && mount.IsLocal
	return mount, isMount && !isOwnRepository
}

// updateMount reports whether the node has changed.
func (n *node) updateMount(mount files.Mount) bool {
	earlier := n.Entry
	// No command can change anything in a read-only mount, so that hides nothing.
	*n = node{Entry: Entry{Name: n.Name, Kind: Mounted}, isFolder: !mount.IsReadOnly}
	return n.Entry != earlier
}

// IsOfMount reports whether another mount stands at the path, at either side.
func (c Change) IsOfMount() bool { return c.Before.Kind == Mounted || c.After.Kind == Mounted }

// onlyMounts is true where a mount has come or gone over nothing, as a sandbox's do with each command.
func (c Change) onlyMounts() bool {
	return c.IsOfMount() && c.Before.holdsNothing() && c.After.holdsNothing()
}

func (e Entry) holdsNothing() bool {
	return e.Kind == Absent || e.Kind == Mounted || e.Object == sha256.Sum256(nil)
}

// mountsAtFirst spares a question about each of many paths the reading of the table.
var mountsAtFirst = sync.OnceValue(files.ReadMounts)
