//go:build unix

// Package e2e tests the built binaries in real shells.
package e2e

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

var (
	allShells = []string{"zsh", "bash", "fish"}
	// tools are taken from the PATH of `go test`, so that it can choose the shells' versions.
	// Besides these, a test finds only /usr/bin and /bin, so all that a Mac gets from Homebrew must be here.
	tools = []string{
		"zsh", "bash", "fish", "dash", "git", "make", "tmux", "direnv", "zoxide", "node", "npm", "timeout",
		"gpg", "gpgconf", "pinentry-curses",
	}

	// chosenBash is the bash of `make test-old-bash`, which leaves the other shells out.
	chosenBash = os.Getenv("AGENTSH_TEST_BASH")

	repoRoot string // of this repository
	binDir   string // holds agentsh and agentsh-update
	toolDir  string
)

func TestMain(m *testing.M) {
	if capture := os.Getenv(captureVariable); capture != "" {
		os.Exit(actAsHarness(capture, os.Args[1:]))
	}
	scratch.NeverCache()
	shedEnvironment()
	dir, err := os.MkdirTemp("", "agentsh-e2e")
	if err == nil {
		err = prepare(dir)
	}
	code := 1
	if err != nil {
		log.Print(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// shedEnvironment starts again with only what building needs. This process hosts
// the tests' terminals, and an agent's markers in a host would count as stale.
func shedEnvironment() {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		isGo := strings.HasPrefix(name, "GO") && !strings.HasPrefix(name, "GOOSE")
		return !isGo && !slices.Contains([]string{"PATH", "HOME", "TMPDIR"}, name) && !strings.HasPrefix(name, "AGENTSH_TEST_") &&
			!strings.Contains(name, "PROXY") && !strings.Contains(name, "CERT") && !strings.HasPrefix(name, "XDG_")
	})
	if len(kept) < len(os.Environ()) {
		self, _ := os.Executable()
		log.Fatal(syscall.Exec(self, os.Args, kept))
	}
}

func prepare(dir string) (err error) {
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	if repoRoot, err = filepath.Abs(".."); err != nil {
		return err
	}
	binDir, toolDir = filepath.Join(dir, "bin"), filepath.Join(dir, "tools")
	// Some tests drop to another user.
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(toolDir, "more"), 0o755); err != nil {
		return err
	}
	for _, tool := range tools {
		path, err := exec.LookPath(filepath.Base(tool))
		if tool == "bash" && chosenBash != "" {
			path, err = exec.LookPath(chosenBash)
		}
		if err != nil {
			return fmt.Errorf("the tests need %s; `make test` installs it or says how", tool)
		}
		if err := os.Symlink(path, filepath.Join(toolDir, tool)); err != nil {
			return err
		}
	}
	if out, err := exec.Command("sh", "../scripts/build.sh", binDir, "e2e").CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	return nil
}
