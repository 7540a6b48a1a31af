package crash

import (
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// changing are the system calls by which a Go program changes files, but for making an empty one.
var changing = []uint64{
	unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_COPY_FILE_RANGE, unix.SYS_FTRUNCATE, unix.SYS_FCHMODAT,
	unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINKAT, unix.SYS_MKDIRAT, unix.SYS_LINKAT, unix.SYS_SYMLINKAT,
}

// Before runs a command, and kills it as it is about to change a file for the nth time. It returns false if the
// command has ended before that. It skips the test on a system that does not let a process trace its child.
func Before(t testing.TB, n int, cmd *exec.Cmd) (wasKilled bool) {
	t.Helper()
	// Only the thread that has started a process may trace it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); errors.Is(err, unix.EPERM) {
		t.Skip("a child cannot be traced here:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cmd.Process.Release() }()
	status, err := follow(cmd.Process.Pid, n)
	if err != nil || status.ExitStatus() > 0 {
		t.Fatalf("%q has failed with status %d, or could not be followed: %v", cmd.Args, status.ExitStatus(), err)
	}
	return status.Signaled()
}

// follow lets each thread run from one system call to the next, until the process has ended.
func follow(pid, n int) (status unix.WaitStatus, err error) {
	const options = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_EXITKILL
	const atSystemCall = unix.SIGTRAP | 0x80
	for {
		thread, err := unix.Wait4(-pid, &status, unix.WALL, nil)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil, thread == pid && !status.Stopped():
			return status, err
		case !status.Stopped():
			continue
		}
		signal := 0
		switch status.StopSignal() {
		case atSystemCall:
			if isAboutToChange(thread) {
				n--
			}
		case unix.SIGTRAP, unix.SIGSTOP: // the program or a thread has started
			_ = unix.PtraceSetOptions(thread, options)
		default:
			signal = int(status.StopSignal())
		}
		if n <= 0 {
			_ = unix.Kill(pid, unix.SIGKILL)
		}
		_ = unix.PtraceSyscall(thread, signal)
	}
}

func isAboutToChange(thread int) bool {
	// This is the start of struct ptrace_syscall_info, which x/sys lacks.
	var call struct {
		stage  uint8
		_      [23]byte
		number uint64
	}
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread),
		unsafe.Sizeof(call), uintptr(unsafe.Pointer(&call)), 0, 0)
	return call.stage == unix.PTRACE_SYSCALL_INFO_ENTRY && slices.Contains(changing, call.number)
}
