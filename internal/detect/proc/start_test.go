//go:build linux || darwin

package proc

import (
	"os"
	"os/exec"
	"testing"
)

func TestStartOf(t *testing.T) {
	child := exec.Command("sleep", "600")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	own, _ := StartOf(os.Getpid())
	if later, err := StartOf(child.Process.Pid); err != nil || own == 0 || later < own {
		t.Errorf("got %d and %v for a child of one that started at %d", later, err, own)
	}
	_ = child.Process.Kill()
	_ = child.Wait()
	if _, err := StartOf(child.Process.Pid); err == nil {
		t.Error("a process that has ended has a start")
	}
}
