//go:build linux || darwin

package proc

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
)

func TestALiveProcess(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	// A copy of the test binary, since macOS hides the environment of its own programs.
	self, _ := os.Executable()
	cmd := exec.Command(self, "a b", "")
	cmd.Env, cmd.Stdout = []string{waitVariable + "=yes"}, writer
	// A session of its own: in a container the test's leader may be out of sight, and its id 0.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, _ := cmd.StdinPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = reader.Read(make([]byte, 1))
	table, pid := System(), cmd.Process.Pid

	if p, err := table.Process(pid); err != nil || p.Parent != os.Getpid() || p.Name != Base(self) || Base(p.Exe) != Base(self) || p.Args[1] != "a b" || p.Session != pid || p.HasTerminal {
		t.Errorf("got %+v, %v", p, err)
	}
	if env, err := table.Environ(pid); err != nil || !slices.Contains(env, waitVariable+"=yes") {
		t.Errorf("got %q, %v", env, err)
	}
	out, err := table.Stream(pid, 1)
	if held, heldErr := table.Reads(os.Getpid(), out); err != nil || heldErr != nil || out.Kind != Pipe || !held {
		t.Errorf("stdout is %+v, held: %t; errors %v, %v", out, held, err, heldErr)
	}
	_ = reader.Close()
	if held, _ := table.Reads(os.Getpid(), out); held {
		t.Error("the writing end counts as the other end")
	}
	_, _, _ = writer.Close(), stdin.Close(), cmd.Wait()
	if _, err := table.Process(pid); err == nil {
		t.Error("a process that has ended is still found")
	}
}

const waitVariable = "PROC_TEST_WAIT"

func TestMain(m *testing.M) {
	if os.Getenv(waitVariable) != "" {
		_, _ = os.Stdout.WriteString("x")
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	os.Exit(m.Run())
}
