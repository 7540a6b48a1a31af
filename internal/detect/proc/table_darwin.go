package proc

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// System returns the process table of this machine.
func System() Table { return xnu{} }

type xnu struct{}

func (xnu) Process(pid int) (Process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid {
		return Process{}, errors.New("it has exited")
	}
	p := Process{
		PID: pid, Parent: int(info.Eproc.Ppid), HasTerminal: info.Eproc.Tdev != -1,
		Name: unix.ByteSliceToString(info.Proc.P_comm[:]),
	}
	p.Session, _ = unix.Getsid(pid)
	// Another user's arguments are hidden, as login's are; the name is enough.
	if block, err := unix.SysctlRaw("kern.procargs2", pid); err == nil {
		p.Exe, p.Args, _, _ = parseProcArgs(block)
	}
	p.FindScript("")
	return p, nil
}

func (xnu) Environ(pid int) ([]string, error) {
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil {
		return nil, err
	}
	_, _, env, err := parseProcArgs(block)
	return env, err
}

func (xnu) Stream(pid, fd int) (Stream, error) {
	var err error
	// The kernel answers only for the descriptor's own type.
	for _, kind := range []int{xnuVnode, xnuPipe, xnuSocket} {
		var s Stream
		if s, _, err = describe(pid, xnuDescriptor{fd, kind}); err == nil {
			return s, nil
		}
	}
	return Stream{}, err
}

func (xnu) Reads(pid int, out Stream) (bool, error) {
	const callPIDInfo, listFDs = 2, 1
	size, err := procInfo(callPIDInfo, pid, listFDs, 0, nil)
	if err != nil {
		return false, err
	}
	list := make([]byte, size)
	if size, err = procInfo(callPIDInfo, pid, listFDs, 0, list); err != nil {
		return false, err
	}
	kind := [...]int{Pipe: xnuPipe, Socket: xnuSocket, File: xnuVnode, Terminal: xnuVnode}[out.Kind]
	descriptors := parseFDList(list[:size])
	for i := range descriptors {
		d := descriptors[fromBothEnds(i, len(descriptors))]
		if d.kind != kind || d.fd <= 2 {
			continue
		}
		if held, master, err := describe(pid, d); err == nil && otherEnd(out, held, master) {
			return true, nil
		}
	}
	return false, nil
}

func describe(pid int, d xnuDescriptor) (Stream, bool, error) {
	const callPIDFDInfo = 3
	query := xnuQueries[d.kind]
	info := make([]byte, query.size)
	size, err := procInfo(callPIDFDInfo, pid, query.flavor, d.fd, info)
	if err != nil {
		return Stream{}, false, err
	}
	return parseFDInfo(d.kind, info[:size])
}

// procInfo is the system call behind libproc, which only cgo could link.
func procInfo(call, pid, flavor, arg int, buf []byte) (int, error) {
	n, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, uintptr(call), uintptr(pid), uintptr(flavor), uintptr(arg),
		uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
