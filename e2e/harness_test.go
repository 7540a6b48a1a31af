//go:build unix

package e2e

import (
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/creack/pty"
)

// captureVariable makes the test binary a stand-in for a harness.
const captureVariable = "AGENTSH_TEST_CAPTURE"

// commandVariable gives the stand-in its command, a word a line, so that its
// own arguments can be anything.
const commandVariable = "AGENTSH_TEST_COMMAND"

// captures are the ways in which real harnesses read a command's output.
var captures = []string{"pipe", "socket", "file", "pty"}

// under returns a command that runs argv below a harness of that name. The
// capture "own" hands the harness's own stdout on.
func (h *home) under(name, capture string, argv ...string) *exec.Cmd {
	link := h.path("harness/" + name)
	_ = os.MkdirAll(filepath.Dir(link), 0o755)
	_ = os.Symlink(must(os.Executable()), link)
	cmd := h.command(append([]string{link}, argv...)...)
	cmd.Env = append(cmd.Env, captureVariable+"="+capture)
	return cmd
}

// actAsHarness runs argv, and copies what it captures to its own stdout.
func actAsHarness(capture string, argv []string) int {
	check(os.Unsetenv(captureVariable))
	if command := os.Getenv(commandVariable); command != "" {
		argv = strings.Split(command, "\n")
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stderr = os.Stderr
	var ours, theirs *os.File
	var err error
	switch capture {
	case "own":
		cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
		_ = cmd.Run()
		return cmd.ProcessState.ExitCode()
	case "pipe":
		ours, theirs, err = os.Pipe()
	case "socket":
		pair := must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0))
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
		ours, theirs = os.NewFile(uintptr(pair[0]), "ours"), os.NewFile(uintptr(pair[1]), "theirs")
	case "file":
		theirs = must(os.CreateTemp(os.Getenv("HOME"), "captured"))
		ours, err = os.Open(theirs.Name())
	case "pty", "terminal":
		ours, theirs, err = pty.Open()
		cmd.Stdin, cmd.SysProcAttr = theirs, &syscall.SysProcAttr{Setsid: true, Setctty: true}
		if capture == "terminal" {
			// A terminal emulator: it passes on what a person types.
			cmd.Stderr = theirs
			go func() { _, _ = io.Copy(ours, os.Stdin) }()
		}
	}
	check(err)
	cmd.Stdout = theirs
	check(cmd.Start())
	check(theirs.Close())
	if capture == "file" {
		_ = cmd.Wait()
	}
	_, _ = io.Copy(os.Stdout, ours)
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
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

func itoa(n int) string { return strconv.Itoa(n) }
