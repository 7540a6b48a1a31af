package proc

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// System returns the process table of this machine.
func System() Table { return &table{} }

type table struct {
	// pipes are those that Stream has met. A pipe has no number, so its place here serves.
	pipes []windows.Handle
}

// open asks for more rights as well, but does without them.
func open(pid int, more uint32) (windows.Handle, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|more, false, uint32(pid))
	if err != nil && more != 0 {
		return open(pid, 0)
	}
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		err = errors.New("it has exited")
	}
	return h, err
}

func startOf(pid int) (int64, error) {
	h, err := open(pid, 0)
	if err != nil {
		return 0, err
	}
	defer windows.CloseHandle(h)
	var start, unused windows.Filetime
	err = windows.GetProcessTimes(h, &start, &unused, &unused, &unused)
	return start.Nanoseconds(), err
}

// younger reports whether one process started after another. Windows keeps the pid of
// a parent that has ended, and may give it to a new process.
func younger(pid, than int) bool {
	a, errA := startOf(pid)
	b, errB := startOf(than)
	return errA == nil && errB == nil && a > b
}

func (*table) Process(pid int) (Process, error) {
	h, err := open(pid, windows.PROCESS_VM_READ)
	if err != nil {
		return Process{}, err
	}
	defer windows.CloseHandle(h)
	if younger(pid, os.Getpid()) {
		return Process{}, errors.New("it has exited, and another process has its pid")
	}
	info, err := basics(h)
	image, size := make([]uint16, windows.MAX_LONG_PATH), uint32(windows.MAX_LONG_PATH)
	if err = errors.Join(err, windows.QueryFullProcessImageName(h, 0, &image[0], &size)); err != nil {
		return Process{}, err
	}
	p := Process{PID: pid, Parent: int(info.parent), Exe: filepath.ToSlash(windows.UTF16ToString(image))}
	if p.Name = ProgramName(p.Exe); younger(p.Parent, pid) {
		p.Parent = 0
	}
	if params, err := parametersOf(h); err == nil {
		line, _ := readText(h, params.commandLine.buffer, uintptr(params.commandLine.length))
		if p.Args, _ = windows.DecomposeCommandLine(line); len(p.Args) > 0 {
			p.Args[0] = ProgramName(p.Args[0])
		}
	}
	p.FindScript("")
	p.Script = filepath.ToSlash(p.Script)
	return p, nil
}

func (*table) Environ(pid int) ([]string, error) {
	h, err := open(pid, windows.PROCESS_VM_READ)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(h)
	params, err := parametersOf(h)
	if err != nil {
		return nil, err
	}
	block, err := readText(h, params.environment, min(params.environmentSize, 8<<20))
	block, _, _ = strings.Cut(block, "\x00\x00")
	return splitNUL([]byte(block)), err
}

// These mirror types of x/sys, with numbers for the addresses: Go must not take those of
// another process for pointers of its own.
type (
	basicInformation struct{ _, peb, _, _, _, parent uintptr }
	remoteText       struct {
		length, _ uint16
		buffer    uintptr
	}
	parameters struct {
		streams                      [3]uintptr
		commandLine                  remoteText
		environment, environmentSize uintptr
	}
)

func basics(h windows.Handle) (info basicInformation, err error) {
	err = windows.NtQueryInformationProcess(h, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil)
	return info, err
}

func read[T any](h windows.Handle, address uintptr, into *T) error {
	return windows.ReadProcessMemory(h, address, (*byte)(unsafe.Pointer(into)), unsafe.Sizeof(*into), nil)
}

func parametersOf(h windows.Handle) (p parameters, err error) {
	info, err := basics(h)
	var at uintptr
	if err = errors.Join(err, read(h, info.peb+unsafe.Offsetof(windows.PEB{}.ProcessParameters), &at)); err != nil {
		return p, err
	}
	var layout windows.RTL_USER_PROCESS_PARAMETERS
	err = errors.Join(
		read(h, at+unsafe.Offsetof(layout.StandardInput), &p.streams),
		read(h, at+unsafe.Offsetof(layout.CommandLine), &p.commandLine),
		read(h, at+unsafe.Offsetof(layout.Environment), &p.environment),
		read(h, at+unsafe.Offsetof(layout.EnvironmentSize), &p.environmentSize),
	)
	return p, err
}

func readText(h windows.Handle, address, bytes uintptr) (string, error) {
	units := make([]uint16, bytes/2+1)
	if err := windows.ReadProcessMemory(h, address, (*byte)(unsafe.Pointer(&units[0])), bytes, nil); err != nil {
		return "", err
	}
	return string(utf16.Decode(units[:bytes/2])), nil
}
