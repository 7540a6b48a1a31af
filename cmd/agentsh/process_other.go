//go:build !windows

package main

import (
	"errors"
	"syscall"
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

// workingDir is a real path, unlike that of os.Getwd. In a deleted folder it is empty.
func workingDir() string {
	dir, _ := syscall.Getwd()
	return dir
}
