package places

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// IsRebuildable reports whether a tool can surely make a file, or all of a folder, again.
// It looks at that one path, and not at the folders above it.
func IsRebuildable(path string, kind fs.FileMode) bool {
	name := filepath.Base(path)
	switch {
	case kind.IsDir() && name == "node_modules":
		return true
	case kind.IsDir() && isTaggedCache(path):
		return true
	case strings.HasPrefix(name, ".zcompdump"):
		return true
	case strings.HasSuffix(name, ".pyc") && filepath.Base(filepath.Dir(path)) == "__pycache__":
		return true
	}
	return isPartOfVirtualEnvironment(path, kind)
}

// isTaggedCache is false for a virtual environment, which uv tags although it may hold sources.
func isTaggedCache(dir string) bool {
	return bytes.HasPrefix(files.Head(filepath.Join(dir, "CACHEDIR.TAG"), len(files.CacheSignature)), []byte(files.CacheSignature)) &&
		!isVirtualEnvironment(dir) && !files.Exists(filepath.Join(dir, ".git"))
}

func isVirtualEnvironment(dir string) bool { return files.Exists(filepath.Join(dir, "pyvenv.cfg")) }

// isPartOfVirtualEnvironment knows what Python's tools put there. `python -m venv .`
// puts it among a project's own files, even in its bin and lib.
func isPartOfVirtualEnvironment(path string, kind fs.FileMode) bool {
	parent, name := filepath.Dir(path), filepath.Base(path)
	switch folder := filepath.Base(parent); {
	case name == "pyvenv.cfg":
		return true
	case name == "site-packages":
		return isVirtualEnvironment(filepath.Dir(parent)) || isVirtualEnvironment(filepath.Dir(filepath.Dir(parent)))
	case name == "lib64" && kind == fs.ModeSymlink, name == "CACHEDIR.TAG":
		return isVirtualEnvironment(parent)
	case name == ".gitignore" && isVirtualEnvironment(parent):
		return bytes.HasSuffix(bytes.TrimSpace(files.Head(path, 256)), []byte("*")) && !files.Exists(filepath.Join(parent, ".git"))
	case folder == "bin" || folder == "Scripts":
		return !kind.IsDir() && isVirtualEnvironment(filepath.Dir(parent)) && isInstalledCommand(path)
	}
	return false
}

func isInstalledCommand(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if _, err := os.Readlink(path); err == nil {
		return strings.HasPrefix(name, "py")
	}
	if stem := strings.TrimSuffix(name, filepath.Ext(name)); stem == "activate" || stem == "activate_this" || stem == "deactivate" || name == "pydoc.bat" {
		return true
	}
	// An installer's launcher names the environment's own Python, and does nothing but call a package.
	const longestLauncher = 1024
	text := files.Head(path, longestLauncher)
	return len(text) < longestLauncher && bytes.Contains(text, []byte(filepath.Join(filepath.Dir(path), "python"))) && bytes.Contains(text, []byte("sys.argv[0]"))
}
