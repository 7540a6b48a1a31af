package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/agentsh/agentsh/internal/names"
)

// become replaces this process with a program, and returns only if that fails.
func become(program string, argv, env []string) error {
	err := syscall.Exec(program, argv, env)
	// A shell runs a file without a #! line itself.
	if errors.Is(err, syscall.ENOEXEC) {
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, argv[1:]...), env)
	}
	return cannotRun(program, err)
}

// runLine becomes a command line such as EDITOR holds, with more arguments.
func runLine(line string, args, env []string) error {
	return become("/bin/sh", append([]string{"sh", "-c", line + ` "$@"`, line}, args...), env)
}

func cannotRun(program string, err error) error {
	return exitError{exitCannotRun, fmt.Errorf("%s: %w", names.Show(program), err)}
}

// runChild runs a program with these streams, and ends as it does.
func runChild(program string, argv, env []string, stdin io.Reader, stdout io.Writer) error {
	cmd := &exec.Cmd{Path: program, Args: argv, Env: env, Stdin: stdin, Stdout: stdout, Stderr: os.Stderr}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return cannotRun(program, err)
	}
	return exitError{code: cmd.ProcessState.ExitCode()}
}
