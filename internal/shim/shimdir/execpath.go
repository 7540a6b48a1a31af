package shimdir

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
)

// git puts its own folder first on PATH for the hooks and scripts that it starts, and
// that folder has a git in it. So git is given a stand-in for the folder: links to all
// that it holds, but with the shim in git's place.

// ExecPathVariable names git's own folder.
const ExecPathVariable = "GIT_EXEC_PATH"

// realGit is the name that the real git has in the stand-in.
const realGit = ".real-git"

// ExecPath returns the stand-in for git's folder, or "" if it needs none or none can be made.
func ExecPath(shims, gitsFolder string) string {
	info, err := os.Stat(gitsFolder)
	if err != nil || onWindows || !Is(shims) || !isProgram(filepath.Join(gitsFolder, "git")) {
		return ""
	}
	sum := fnv.New32a()
	fmt.Fprintln(sum, gitsFolder, info.ModTime().UnixNano())
	dir := filepath.Join(shims, fmt.Sprintf(".git-core-%08x", sum.Sum32()))
	if !files.Exists(dir) {
		linkAll(gitsFolder, dir)
	}
	if !isProgram(filepath.Join(dir, "git")) {
		return ""
	}
	return dir
}

// linkAll gives dir its name only once it is whole.
func linkAll(gitsFolder, dir string) {
	building, err := os.MkdirTemp(filepath.Dir(dir), ".building")
	if err != nil {
		return
	}
	defer os.RemoveAll(building)
	entries, err := os.ReadDir(gitsFolder)
	for _, entry := range entries {
		name := entry.Name()
		if name == "git" {
			name = realGit
		}
		err = errors.Join(err, os.Symlink(filepath.Join(gitsFolder, entry.Name()), filepath.Join(building, name)))
	}
	if errors.Join(err, os.Symlink("../git", filepath.Join(building, "git"))) == nil {
		_ = os.Rename(building, dir)
	}
}

// gitInExecPath returns the git that the call would have found in git's own folder, or "".
func gitInExecPath(c Call, path []string) string {
	dir := os.Getenv(ExecPathVariable)
	if c.Name() != "git" || dir == "" || !isOurs(dir) || !slices.Contains(path, dir) {
		return ""
	}
	git, _ := os.Readlink(filepath.Join(dir, realGit))
	return git
}
