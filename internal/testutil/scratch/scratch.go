// Package scratch gives a test a throw-away home, and the real programs to fill it with.
package scratch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Home is an empty folder, and an environment that knows nothing else.
type Home struct {
	Dir string
	Env []string

	t testing.TB
}

// Absent is what Read returns for a file that is not there.
const Absent = "(absent)"

const gitSettings = "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n"

// New makes a home, and runs the lines of script in it.
func New(t testing.TB, script string) *Home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{Dir: dir, t: t}
	h.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true"}
	h.Write(".gitconfig", gitSettings)
	h.Sh(script)
	return h
}

// Adopt makes the home's environment this process's own, until the test ends.
func (h *Home) Adopt() *Home {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		h.t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
	for _, entry := range h.Env {
		name, value, _ := strings.Cut(entry, "=")
		h.t.Setenv(name, value)
	}
	return h
}

// Lookup is os.LookupEnv for the home's environment.
func (h *Home) Lookup(name string) (value string, found bool) {
	for _, entry := range h.Env {
		if rest, isIt := strings.CutPrefix(entry, name+"="); isIt {
			value, found = rest, true
		}
	}
	return value, found
}

// Try runs a script in the home, and returns all that it prints.
func (h *Home) Try(script string) (string, error) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = h.Dir, h.Env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// Sh is Try for a script of which every line must succeed.
func (h *Home) Sh(script string) string {
	h.t.Helper()
	out, err := h.Try("set -e\n" + script)
	if err != nil {
		h.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

// Path returns the place of a name in the home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Names turns paths in the home into one line of names.
func (h *Home) Names(paths []string) string {
	return strings.ReplaceAll(strings.Join(paths, " "), h.Dir+string(filepath.Separator), "")
}

// Write makes a file and its folders. One that starts with #! can be run.
func (h *Home) Write(name, content string) string {
	h.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	_ = os.MkdirAll(filepath.Dir(h.Path(name)), 0o755)
	if err := os.WriteFile(h.Path(name), []byte(content), mode); err != nil {
		h.t.Fatal(err)
	}
	return h.Path(name)
}

// Read returns the content of a file, or Absent.
func (h *Home) Read(name string) string {
	content, err := os.ReadFile(h.Path(name))
	if err != nil {
		return Absent
	}
	return string(content)
}

// Equal reports a value that is not the one wanted.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// Fails reports an error that is nil, or lacks one of the parts.
func Fails(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}
