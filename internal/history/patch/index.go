package patch

import (
	"path/filepath"
	"sync"

	"github.com/agentsh/agentsh/internal/files"
)

// Index is the files that one repository tracks, which git may still be listing.
type Index struct {
	root    string
	tracked func() map[string]bool
}

// StartIndex asks for that of the repository around a folder, and does not wait. A caller that does
// so before it scans the project saves the 2.5 ms of a run of git, if only tracked files have changed.
func StartIndex(dir string) Index {
	root := files.RepositoryRoot(dir)
	if root == "" {
		return Index{}
	}
	tracked := sync.OnceValue(func() map[string]bool { return trackedIn(root) })
	go tracked()
	return Index{root, tracked}
}

// With returns the patch, which then asks git nothing about the files of that index.
func (p Patch) With(index Index) Patch {
	p.index = index
	return p
}

// has reports whether the repository at root is the index's, and tracks a path.
func (i Index) has(root, name string) bool { return i.root == root && i.tracked()[name] }

// trackedIn returns those of some names that a repository tracks, or with no names all. It returns
// none if git cannot tell, so that a path which matches a rule stays ignored.
func trackedIn(root string, names ...string) map[string]bool {
	args := append([]string{"--literal-pathspecs", "ls-files", "-z", "--"}, names...)
	return setOf(gitIn(filepath.Join(root, ".git"), root).Line(args...))
}
