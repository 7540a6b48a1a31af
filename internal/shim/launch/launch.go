// Package launch starts other programs: in this one's place, as its child, or on their own.
package launch

import (
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// NotFound is the outcome for a program that is not installed.
func NotFound(program string) error {
	return exit.Error{Code: exit.NotFound, Err: fmt.Errorf("%s: command not found", names.Show(program))}
}

// CannotRun is the outcome for a program that is there, and does not start.
func CannotRun(program string, err error) error {
	return exit.Error{Code: exit.CannotRun, Err: fmt.Errorf("%s: %w", names.Show(program), err)}
}

// RunChild runs a program with these streams, and ends as it does.
func RunChild(program string, argv, env []string, stdin io.Reader, stdout io.Writer) error {
	cmd := &exec.Cmd{Path: program, Args: argv, Env: env, Stdin: stdin, Stdout: stdout, Stderr: os.Stderr}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return CannotRun(program, err)
	}
	return exit.Error{Code: cmd.ProcessState.ExitCode()}
}

// RunApart runs a command to its end with no terminal, so that it can ask nobody.
func RunApart(cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	withholdDescriptors()
	return cmd.Run()
}

// Detach starts a program with no terminal and no streams, so that it can
// neither ask nor print, and outlives the shell.
func Detach(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = "/", detached()
	return cmd.Start()
}

// StartApart starts a command with no terminal, and with none of the descriptors that this process has inherited.
func StartApart(cmd *exec.Cmd) error {
	withholdDescriptors()
	cmd.Dir, cmd.SysProcAttr = "/", detached()
	return cmd.Start()
}
