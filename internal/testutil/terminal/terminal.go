//go:build unix

// Package terminal runs a program on a pty and types into it, as an editor's
// agent does.
package terminal

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// The ways in which waiting fails.
var (
	ErrTimeout = errors.New("timed out")
	ErrEnded   = errors.New("the program ended")
)

// maxOutput bounds what a runaway program can make this one hold.
const maxOutput = 64 << 20

// Terminal is a running program and all that it has printed.
type Terminal struct {
	Cmd    *exec.Cmd
	master *os.File
	grew   chan struct{}
	ended  chan struct{}

	mu     sync.Mutex
	output []byte
	read   int // how much Until has returned
}

// Start runs cmd as the leader of a new session, 80 columns wide. Streams that
// cmd already has stay as they are.
func Start(cmd *exec.Cmd) (*Terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	_ = pty.Setsize(master, &pty.Winsize{Rows: 24, Cols: 80})
	// The controlling terminal is given by a descriptor of the child's.
	control := 0
	if cmd.Stdin != nil {
		control, cmd.ExtraFiles = 3+len(cmd.ExtraFiles), append(cmd.ExtraFiles, slave)
	} else {
		cmd.Stdin = slave
	}
	if cmd.Stdout == nil {
		cmd.Stdout = slave
	}
	if cmd.Stderr == nil {
		cmd.Stderr = slave
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	if user := cmd.SysProcAttr.Credential; user != nil {
		_ = slave.Chown(int(user.Uid), int(user.Gid))
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty, cmd.SysProcAttr.Ctty = true, true, control
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, master.Close())
	}
	t := &Terminal{Cmd: cmd, master: master, grew: make(chan struct{}, 1), ended: make(chan struct{})}
	go t.pump()
	return t, nil
}

func (t *Terminal) pump() {
	defer close(t.ended)
	buf := make([]byte, 32<<10)
	for {
		n, err := t.master.Read(buf)
		if err != nil {
			return
		}
		// Programs such as fish 4 wait until these two questions are answered.
		if bytes.Contains(buf[:n], []byte("\x1b[6n")) {
			t.Type("\x1b[1;1R")
		}
		if bytes.Contains(buf[:n], []byte("\x1b[c")) || bytes.Contains(buf[:n], []byte("\x1b[0c")) {
			t.Type("\x1b[?62c")
		}
		t.mu.Lock()
		if len(t.output) < maxOutput {
			t.output = append(t.output, buf[:n]...)
		}
		t.mu.Unlock()
		select {
		case t.grew <- struct{}{}:
		default:
		}
	}
}

// Type sends keys to the program.
func (t *Terminal) Type(keys string) { _, _ = t.master.WriteString(keys) }

// Output returns all that the program has printed.
func (t *Terminal) Output() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.output)
}

// Until waits for text, and returns the output from the end of the last call
// to the end of text. With an error, it returns what there is and keeps it.
func (t *Terminal) Until(text string, limit time.Duration) (string, error) {
	timeout := time.After(limit)
	var err error
	for {
		t.mu.Lock()
		unread := t.output[t.read:]
		at := bytes.Index(unread, []byte(text))
		if at >= 0 {
			unread, err = unread[:at+len(text)], nil
			t.read += len(unread)
		}
		t.mu.Unlock()
		if at >= 0 || err != nil {
			return string(unread), err
		}
		select {
		case <-t.grew:
		case <-t.ended:
			err = ErrEnded
		case <-timeout:
			err = ErrTimeout
		}
	}
}

// Wait waits until nothing holds the terminal any more, and returns the exit code.
func (t *Terminal) Wait(limit time.Duration) (int, error) {
	select {
	case <-t.ended:
		_ = t.Cmd.Wait()
		return t.Cmd.ProcessState.ExitCode(), nil
	case <-time.After(limit):
		return 0, ErrTimeout
	}
}

// Close ends the program and its process group. The system hangs up on the rest.
func (t *Terminal) Close() {
	running := t.Cmd.ProcessState == nil
	if running {
		_ = syscall.Kill(-t.Cmd.Process.Pid, syscall.SIGKILL)
	}
	_ = t.master.Close()
	if running {
		_ = t.Cmd.Wait()
	}
}
