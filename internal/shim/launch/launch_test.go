//go:build unix

package launch

import (
	"syscall"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

func TestSuperviseEndsAsItsChildDoesAndActsAfterIt(t *testing.T) {
	h, seen := scratch.New(t, ""), ""
	err := Supervise("/bin/sh", []string{"sh", "-c", "echo ran >~/mark; exit 3"}, h.Env, func() { seen = h.Read("mark") })
	scratch.Equal(t, "the outcome", exit.Of(err), exit.Error{Code: 3})
	scratch.Equal(t, "what was there afterwards", seen, "ran\n")
	err = Supervise("/bin/sh", []string{"sh", "-c", "kill -USR1 $$"}, h.Env, func() {})
	scratch.Equal(t, "the code after a signal", exit.Of(err).Code, 128+int(syscall.SIGUSR1))
}

func TestAProgramThatCannotStartGetsAShellsCodes(t *testing.T) {
	h := scratch.New(t, "touch plain")
	scratch.Equal(t, "a plain file", exit.Of(RunChild(h.Path("plain"), []string{"plain"}, nil, nil, nil)).Code, 126)
	scratch.Equal(t, "no file", exit.Of(NotFound("a")).Code, 127)
}
