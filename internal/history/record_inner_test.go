//go:build unix

package history

import (
	"os"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// shellStarts records the step of a command in the shell with this pid.
func (f *fixture) shellStarts(pid int) {
	h := f.open()
	step := checkpoint.Step{Time: time.Now(), Agent: "test", Command: "line", Shell: pid}
	step.Born, _ = proc.StartOf(pid)
	scratch.Equal(f.t, "the error of recording", h.Checkpoints.RecordWhole(h.projectAt(f.project), step), nil)
}

func (f *fixture) gitStarts(shell int) {
	f.open().RecordInner(Program{Actor: Actor{Agent: "test"}, Name: "git", Shell: shell, Folders: []string{f.project}})
	// On a loaded machine the checkpoint may have been cut short.
	f.open().Upkeep()
}

func (f *fixture) commands() (names string) {
	h := f.open()
	for row := range h.viewOf(h.projectAt(f.project)).commands() {
		if row.IsStep() {
			names += row.Step.Command + ";"
		}
	}
	return names
}

func TestAShimsCheckpointBelongsToItsShellsCommand(t *testing.T) {
	for _, c := range []struct {
		command, shim int
		want          string
	}{{os.Getpid(), os.Getpid(), "line;"}, {7, 8, "git;line;"}, {0, 0, "git;line;"}} {
		f := newFixture(t, "echo 1 >a; "+repository)
		f.shellStarts(c.command)
		f.sh("echo PRECIOUS >new")
		settle()
		f.gitStarts(c.shim)
		f.sh("rm new")
		scratch.Equal(t, "the commands", f.commands(), c.want)
		f.must(f.undo(""))
		f.has("cat new", "PRECIOUS")
	}
}

func TestAShimsCheckpointInANestedRepositoryIsNoSecondCommand(t *testing.T) {
	f := newFixture(t, "git init -q inner")
	settle()
	f.shellStarts(os.Getpid())
	inner := f.in("p/inner")
	inner.gitStarts(os.Getpid())
	scratch.Equal(t, "the commands", f.commands()+inner.commands(), "line;line;")
}
