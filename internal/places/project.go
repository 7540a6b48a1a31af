package places

import (
	"slices"

	"github.com/agentsh/agentsh/internal/files"
)

// ProjectOf returns the project that a real folder belongs to: the enclosing repository,
// or else the folder itself. It returns "" for HOME, a folder above it or the system's.
func (d Dirs) ProjectOf(dir string) string {
	if root := d.RepositoryOf(dir); root != "" {
		return root
	}
	if d.isTooWide(dir) {
		return ""
	}
	return dir
}

// RepositoryOf returns the root of the repository around a real path, or "". A HOME
// that is under git, as for dotfiles, does not count.
func (d Dirs) RepositoryOf(path string) string {
	if root := files.RepositoryRoot(path); !d.isTooWide(root) {
		return root
	}
	return ""
}

func (d Dirs) isTooWide(dir string) bool {
	return dir == "" || files.Within(Real("", d.Home), dir) || slices.Contains(systemPlaces([]string{dir}), dir)
}
