package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/agentsh/agentsh/internal/names"
)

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
