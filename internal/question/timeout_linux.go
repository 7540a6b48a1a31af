package question

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/agentsh/agentsh/internal/proc"
)

// mayTimeOut reports whether a read may end by itself. The system shows no alarm, but only whether one would be caught.
func mayTimeOut(r proc.TerminalReader, modes *unix.Termios) bool {
	switch {
	case !wantsLine(modes) && modes.Cc[unix.VMIN] == 0:
		return true // the terminal itself ends the read
	case !r.Catches(unix.SIGALRM):
		return false
	case !r.Catches(unix.SIGHUP):
		return true
	case wantsLine(modes) && isSecret(modes):
		return false // a password
	}
	// Some programs catch every signal while they ask, only to set the terminal right. An old bash does so for `read -t` too.
	return isBashWithAlarms(r.PID)
}

// isBashWithAlarms reports whether a process is a bash before 5.2. Later ones wait in select if they have a time limit.
func isBashWithAlarms(pid int) bool {
	exe := "/proc/" + strconv.Itoa(pid) + "/exe"
	if path, _ := os.Readlink(exe); proc.Base(path) != "bash" {
		return false
	}
	program, _ := os.ReadFile(exe)
	_, version, _ := bytes.Cut(program, []byte("@(#)Bash version "))
	return bytes.Compare(version, []byte("5.2")) < 0
}
