package files

import (
	"os"
	"path/filepath"
)

// RepositoryRoot returns the nearest folder at or above dir that has a .git,
// or "" if there is none.
func RepositoryRoot(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
