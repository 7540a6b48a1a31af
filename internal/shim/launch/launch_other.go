//go:build !windows

package launch

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/ui/exit"
)

// Become replaces this process with a program, and returns only if that fails.
func Become(program string, argv, env []string) error {
	err := syscall.Exec(program, argv, env)
	// A shell runs a file without a #! line itself.
	if errors.Is(err, syscall.ENOEXEC) {
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, argv[1:]...), env)
	}
	return CannotRun(program, err)
}

// RunLine becomes a command line such as EDITOR holds, with more arguments.
func RunLine(line string, args, env []string) error {
	return Become("/bin/sh", append([]string{"sh", "-c", line + ` "$@"`, line}, args...), env)
}

// forwarded are the signals that Supervise hands on.
var forwarded = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM}

// Supervise is Become for a program after which there is something left to do. It runs the
// program as a child that gets this process's signals, calls after, and ends as the child did.
func Supervise(program string, argv, env []string, after func()) error {
	signals := make(chan os.Signal, len(forwarded))
	for _, sig := range forwarded {
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	// The system ends the child with the thread that started it.
	runtime.LockOSThread()
	cmd := &exec.Cmd{Path: program, Args: argv, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, SysProcAttr: endWithParent()}
	if cmd.Start() != nil {
		signal.Reset()
		return Become(program, argv, env)
	}
	go func() {
		for sig := range signals {
			_ = cmd.Process.Signal(sig)
		}
	}()
	_ = cmd.Wait()
	after()
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return exit.Error{Code: status.ExitStatus()}
	}
	// A shell ends its loop only for a command that died of Ctrl-C. Other signals would make Go print.
	if sig := status.Signal(); sig == syscall.SIGINT || sig == syscall.SIGTERM || sig == syscall.SIGHUP || sig == syscall.SIGKILL {
		signal.Reset(sig)
		_ = syscall.Kill(os.Getpid(), sig)
		time.Sleep(time.Second)
	}
	return exit.Error{Code: 128 + int(status.Signal())}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// LetGo makes this process a background job's parent: what it starts from now on has a
// low priority, and none of the descriptors that this one inherited.
func LetGo() {
	const lowest = 19
	runtime.LockOSThread() // on Linux a priority is a thread's
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, lowest)
	withholdDescriptors()
}

// DetachWith is Detach for a program that gets these files, and no other that this process has inherited.
func DetachWith(stdout, stderr io.Writer, more []*os.File, argv ...string) error {
	withholdDescriptors()
	cmd := &exec.Cmd{Path: argv[0], Args: argv, Dir: "/", Stdout: stdout, Stderr: stderr, ExtraFiles: more, SysProcAttr: detached()}
	return cmd.Start()
}

func withholdDescriptors() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil {
			syscall.CloseOnExec(fd)
		}
	}
}
