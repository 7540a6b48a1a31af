// Package proc gathers the facts about this process and others, with no child process and no
// cgo: from /proc on Linux, from sysctl and proc_info on macOS, and by handles on Windows.
package proc

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ErrUnsupported is every answer on a platform that this package cannot read.
var ErrUnsupported = errors.New("unsupported platform")

// Table is the system's process table. It is only ever asked by pid.
type Table interface {
	Process(pid int) (Process, error)
	// Environ returns the environment that the process started with.
	Environ(pid int) ([]string, error)
	// Stream describes one descriptor of the process.
	Stream(pid, fd int) (Stream, error)
	// Reads reports whether the process holds the other end of this
	// process's stdout, which is described by out.
	Reads(pid int, out Stream) (bool, error)
}

// Process is what a process says of itself.
type Process struct {
	PID, Parent int
	Session     int    // the pid of its session leader; 0 if that is outside the container
	HasTerminal bool   // it has a controlling terminal
	Name        string // the kernel's name for it, which may be cut short
	Exe         string // the executable, if it can be read
	Args        []string
	// Script is the file that an interpreter runs, and Target what that
	// leads to if it is a symbolic link, as npm's launchers are.
	Script, Target string
	// Operands are the arguments after the program or the script.
	Operands []string
}

// Kind says what a descriptor is attached to.
type Kind int

// The kinds of Stream. Other covers /dev/null and every other device.
const (
	Other Kind = iota
	Pipe
	Socket
	File
	Terminal
)

func (k Kind) String() string {
	return [...]string{"device", "pipe", "socket", "file", "terminal"}[k]
}

// Stream identifies what a descriptor is attached to. Two descriptors that
// write to the same place have equal Streams.
type Stream struct {
	Kind       Kind
	Device, ID uint64
	Peer       uint64 // the ID of the other end, where the system tells it
}

// Key is a text that differs for each place.
func (s Stream) Key() string { return fmt.Sprintf("%d:%d", s.Device, s.ID) }

// Base returns the last element of a slash-separated path.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// ProgramName returns the name of the program at path. On Windows that is in lower case, and has no ending.
func ProgramName(path string) string {
	name := filepath.Base(path)
	if runtime.GOOS != "windows" {
		return name
	}
	name = strings.ToLower(name)
	if ending := filepath.Ext(name); slices.Contains([]string{".exe", ".com", ".cmd", ".bat"}, ending) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

// Program returns the file name in argv[0], without a login shell's dash.
func (p *Process) Program() string {
	if len(p.Args) == 0 {
		return ""
	}
	return Base(strings.TrimPrefix(p.Args[0], "-"))
}

// splitNUL splits a block of NUL-terminated strings. A process that sets its
// title leaves padding at the end, which is dropped.
func splitNUL(block []byte) []string {
	text := strings.TrimRight(string(block), "\x00")
	if text == "" {
		return nil
	}
	return strings.Split(text, "\x00")
}
