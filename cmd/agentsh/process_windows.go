package main

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// become runs a program in this one's place, as far as Windows can: it gets the
// streams and Ctrl-C, ends if this process is ended, and gives the exit code.
func become(program string, argv, env []string) error {
	cmd := &exec.Cmd{Path: program, Args: argv, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	line := windows.EscapeArg(program) + " " + argumentLine(argv[1:])
	if ending := strings.ToLower(filepath.Ext(program)); ending == ".cmd" || ending == ".bat" {
		cmd.Path = filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe")
		line = `cmd.exe /d /s /c "` + batchLine(append([]string{program}, argv[1:]...)) + `"`
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	// The console sends Ctrl-C to the program too, which decides what follows.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	if err := cmd.Start(); err != nil {
		return cannotRun(program, err)
	}
	_ = cmd.Process.WithHandle(endWithThisProcess)
	_ = cmd.Wait()
	return exitError{code: cmd.ProcessState.ExitCode()}
}

// argumentLine gives a shim's own arguments as they were written, since each program parses them in its own way.
func argumentLine(args []string) string {
	if !slices.Equal(args, os.Args[1:]) {
		return strings.TrimPrefix(windows.ComposeCommandLine(append([]string{"x"}, args...)), "x")
	}
	line, quoted := windows.UTF16PtrToString(windows.GetCommandLine()), false
	for i, c := range line {
		if quoted = quoted != (c == '"'); !quoted && (c == ' ' || c == '\t') {
			return line[i+1:]
		}
	}
	return ""
}

// batchLine quotes the words that cmd would split or take for operators.
func batchLine(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t&|<>^()\"") {
			words[i] = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
		}
	}
	return strings.Join(words, " ")
}

// endWithThisProcess puts a child, but not the programs that it starts, into a job that closes with this process.
func endWithThisProcess(child uintptr) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(child))
	}
}

// runLine runs a command line such as EDITOR holds, with more arguments. Windows has no cat.
func runLine(line string, args, env []string) error {
	if line == "cat" && len(args) == 0 {
		_, err := io.Copy(os.Stdout, os.Stdin)
		return err
	}
	argv, _ := windows.DecomposeCommandLine(line)
	program, err := exec.LookPath(append(argv, "")[0])
	if err != nil {
		return cannotRun(line, err)
	}
	return become(program, append(argv, args...), env)
}

// workingDir is a real path, in the letter case that the disk has.
func workingDir() string {
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	return dir
}
