//go:build windows

// Package windows tests agentsh.exe. The test binary, copied under other names, stands
// in for a harness and for programs. `make test-windows` runs it under Wine.
package windows

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/files"
)

// binDir holds agentsh.exe and the stand-ins.
var binDir string

func TestMain(m *testing.M) {
	switch args := os.Args[1:]; strings.ToLower(filepath.Base(must(os.Executable()))) {
	case "codex.exe", "unknown.exe":
		os.Exit(actAsHarness(args[0], args[1:]))
	case "bash.exe":
		os.Exit(actAsShell(args[1], args[2:]))
	case "git.exe":
		check(json.NewEncoder(os.Stdout).Encode(args))
		must(os.Stderr.ReadFrom(os.Stdin))
		os.Exit(42)
	case "rm.exe":
		removeAll(args[len(args)-1])
		return
	}
	binDir = must(os.MkdirTemp("", "agentsh-bin"))
	defer removeAll(binDir)
	if built := os.Getenv("AGENTSH_TEST_BINARY"); built != "" {
		check(files.Clone(built, filepath.Join(binDir, "agentsh.exe")))
	} else {
		check(exec.Command("go", "build", "-o", binDir, "../../cmd/agentsh").Run())
	}
	for _, name := range []string{"codex", "unknown", "bash", "git", "rm"} {
		check(files.Clone(must(os.Executable()), filepath.Join(binDir, name+".exe")))
	}
	m.Run()
}

// actAsHarness runs a command, and reads its output from a pipe or a file. For "command" it uses a pipe,
// and sets the variable by which Codex's commands differ from the person's hooks.
func actAsHarness(capture string, argv []string) int {
	cmd, out := exec.Command(argv[0], argv[1:]...), new(bytes.Buffer)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, out, os.Stderr
	if capture == "command" {
		cmd.Env = append(os.Environ(), "CODEX_THREAD_ID=1")
	}
	if capture == "file" {
		cmd.Stdout = must(os.Create("captured"))
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Panic(err)
	}
	if capture == "file" {
		out.Write(must(os.ReadFile("captured")))
	}
	fmt.Print(out)
	return cmd.ProcessState.ExitCode()
}

// actAsShell is a shell with a real pipe, which Wine's cmd does not make.
func actAsShell(how string, argv []string) int {
	if how == "pipe" {
		return actAsHarness(how, argv)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout = os.Stdout
	_ = cmd.Run()
	return cmd.ProcessState.ExitCode()
}

// user is a throw-away profile with an environment of its own, which has no HOME.
type user struct {
	t   *testing.T
	dir string
}

func newUser(t *testing.T) user {
	top := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "agentsh"))))
	t.Cleanup(func() { removeAll(top) })
	u := user{t, filepath.Join(top, "my name")}
	for _, folder := range []string{"work", "Documents", `AppData\Roaming\agentsh`, `AppData\Local\Temp`} {
		check(os.MkdirAll(u.path(folder), 0o700))
	}
	return u
}

func (u user) path(name string) string { return filepath.Join(u.dir, name) }

type result struct {
	stdout, stderr string
	code           int
}

func (u user) run(name string, args ...string) result {
	cmd := exec.Command(filepath.Join(binDir, name+".exe"), args...)
	cmd.Env = []string{
		"USERPROFILE=" + u.dir, "APPDATA=" + u.path(`AppData\Roaming`), "LOCALAPPDATA=" + u.path(`AppData\Local`), "TEMP=" + u.path(`AppData\Local\Temp`),
		"Path=" + binDir + ";" + os.Getenv("SystemRoot") + `\System32`, "ProgramFiles=" + os.Getenv("ProgramFiles"), "PATHEXT=.COM;.EXE;.BAT;.CMD",
	}
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = u.path("work"), strings.NewReader("typed"), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (u user) expect(r result, code int, text string) {
	u.t.Helper()
	if r.code != code || !strings.Contains(r.stdout+r.stderr, text) {
		u.t.Errorf("got %+v; want exit %d and %q", r, code, text)
	}
}

// removeAll is for Wine 8, which lacks the call that os.RemoveAll makes.
func removeAll(path string) {
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		removeAll(filepath.Join(path, entry.Name()))
	}
	_ = os.Remove(path)
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
