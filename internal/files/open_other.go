//go:build !windows

package files

import (
	"os"
	"path/filepath"
)

// OpenShared opens a file or a folder for reading, so that others can still rename or delete it.
func OpenShared(path string) (*os.File, error) { return os.Open(path) }

// RealPath resolves every link of a path.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }
