package checkpoint

import (
	"path/filepath"
	"sync"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// workTree is the repository nearest around a folder that is being scanned. A nil one tracks nothing.
type workTree struct {
	root string
	// tracked is called only for a name that looks rebuildable, and many projects have none.
	tracked func() (list gitcmd.Tracked, isLate bool)
}

// treeIn returns that of the names in a folder, given the one around the folder.
func (s *scanner) treeIn(folder *node, path string, around *workTree) *workTree {
	if folder.child(".git") == nil {
		return around
	}
	return &workTree{root: path, tracked: sync.OnceValues(s.git.nested(path).tracked)}
}

// isTracked reports whether git has a name, or anything in it. If git is late, so is the scan.
func (s *scanner) isTracked(tree *workTree, path string) bool {
	if tree == nil {
		return false
	}
	list, isLate := tree.tracked()
	if isLate {
		s.isLate.Store(true)
	}
	return list.Reaches(filepath.ToSlash(path[len(tree.root)+1:]))
}
