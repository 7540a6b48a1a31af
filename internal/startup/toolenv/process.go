package toolenv

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/shim/launch"
)

// limit is how long a tool may hold up a command.
var limit = 15 * time.Second

// tooSlow is the error of a tool that had not answered after this long.
type tooSlow time.Duration

func (t tooSlow) Error() string { return "took over " + time.Duration(t).String() }

var (
	errInterrupted = errors.New("was interrupted")
	// errFailed is a tool's own refusal or fault, of which a command is not told.
	errFailed = errors.New("failed")
)

// outputOf runs a tool in dir, with no terminal and none of the command's descriptors.
// If it does not finish, all that it has started ends with it.
func outputOf(dir string, environ []string, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	// A signal for the command's process group does not reach the tool's.
	signals := slices.DeleteFunc([]os.Signal{syscall.SIGINT, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(ctx, append(signals, syscall.SIGTERM)...)
	defer stop()

	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(environ, []string{"PWD=" + dir})
	cmd.Stdout = &out
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	// A job that the tool has left running may hold its stdout.
	cmd.WaitDelay = 200 * time.Millisecond
	err := launch.RunApart(cmd)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return out.Bytes(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, tooSlow(limit)
	case ctx.Err() != nil:
		return nil, errInterrupted
	}
	return out.Bytes(), errFailed
}
