package files

import (
	"path/filepath"
)

// RepositoryRoot returns the nearest folder at or above dir that has a .git,
// or "" if there is none.
func RepositoryRoot(dir string) string { return Nearest(dir, ".git") }

// Nearest returns the nearest folder at or above dir that holds name, or "".
func Nearest(dir, name string) string {
	for ; dir != ""; dir = filepath.Dir(dir) {
		if Exists(filepath.Join(dir, name)) {
			return dir
		}
		if filepath.Dir(dir) == dir {
			break
		}
	}
	return ""
}
