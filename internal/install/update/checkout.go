package update

import (
	"bytes"
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

const module = "github.com/agentsh/agentsh"

// Checkout returns the clone of agentsh whose bin/ holds binary. Otherwise the
// error says how that kind of installation is updated.
func Checkout(binary string) (string, error) {
	dir := filepath.Dir(binary)
	root := filepath.Dir(dir)
	// ~/bin may well lie in a repository of dotfiles.
	goMod, _ := files.Read(filepath.Join(root, "go.mod"))
	if files.Exists(filepath.Join(root, ".git")) && filepath.Base(dir) == "bin" && bytes.Contains(goMod, []byte("module "+module)) {
		if runtime.GOOS == "windows" {
			return "", errors.New("on Windows, update " + root + " with `git pull --ff-only`, and build it again")
		}
		return root, nil
	}
	how := "download a newer archive or source, unpack it, and run its install.sh"
	switch {
	case dir == "/usr/bin" || strings.HasPrefix(dir, "/nix/") || strings.Contains(dir, "/Cellar/"):
		how = "install a newer package with your package manager"
	case stamped == "":
		how = "run `go install " + module + "/cmd/...@latest` again"
	case runtime.GOOS == "windows":
		how = "download a newer zip archive, put its agentsh.exe in this one's place, and run `agentsh setup`"
	}
	return "", errors.New(binary + " does not come from a git checkout; to update it, " + how)
}
