package proc

import (
	"errors"
	"slices"

	"golang.org/x/sys/windows"
)

var compareObjectHandles = windows.NewLazySystemDLL("kernelbase.dll").NewProc("CompareObjectHandles")

// sameObject is false before Windows 10, which cannot tell.
func sameObject(a, b windows.Handle) bool {
	if compareObjectHandles.Find() != nil {
		return false
	}
	same, _, _ := compareObjectHandles.Call(uintptr(a), uintptr(b))
	return uint32(same) != 0
}

func borrow(process, handle windows.Handle) (own windows.Handle, err error) {
	err = windows.DuplicateHandle(process, handle, windows.CurrentProcess(), &own, 0, false, windows.DUPLICATE_SAME_ACCESS)
	return own, err
}

func (t *table) Stream(pid, fd int) (Stream, error) {
	process, err := open(pid, windows.PROCESS_VM_READ|windows.PROCESS_DUP_HANDLE)
	if err != nil {
		return Stream{}, err
	}
	defer windows.CloseHandle(process)
	params, err := parametersOf(process)
	if err != nil {
		return Stream{}, err
	}
	h, err := borrow(process, windows.Handle(params.streams[fd]))
	if err != nil {
		return Stream{}, err
	}
	kind, err := windows.GetFileType(h)
	if kind == windows.FILE_TYPE_PIPE {
		at := slices.IndexFunc(t.pipes, func(known windows.Handle) bool { return sameObject(known, h) })
		if at < 0 {
			// It stays open, to be compared with later ones.
			t.pipes = append(t.pipes, h)
			return Stream{Kind: Pipe, ID: uint64(len(t.pipes))}, nil
		}
		return Stream{Kind: Pipe, ID: uint64(at + 1)}, windows.CloseHandle(h)
	}
	defer windows.CloseHandle(h)
	if kind == windows.FILE_TYPE_DISK {
		var file windows.ByHandleFileInformation
		err := windows.GetFileInformationByHandle(h, &file)
		return Stream{Kind: File, Device: uint64(file.VolumeSerialNumber), ID: uint64(file.FileIndexHigh)<<32 | uint64(file.FileIndexLow)}, err
	}
	// NUL is a character device too.
	var mode uint32
	if windows.GetConsoleMode(h, &mode) == nil {
		return Stream{Kind: Terminal}, nil
	}
	return Stream{}, err
}

func (*table) Reads(pid int, out Stream) (bool, error) {
	switch out.Kind {
	case Pipe:
		var maker uint32
		err := windows.GetNamedPipeServerProcessId(windows.Stdout, &maker)
		return int(maker) == pid, err
	case File:
		return holds(pid, windows.Stdout)
	}
	return false, errors.New("nothing on Windows tells who reads a console")
}

// holds tries each of a process's first handles, which are multiples of four.
func holds(pid int, file windows.Handle) (bool, error) {
	const mostHandles = 4096
	process, err := windows.OpenProcess(windows.PROCESS_DUP_HANDLE, false, uint32(pid))
	if err != nil {
		return false, err
	}
	defer windows.CloseHandle(process)
	for i := range windows.Handle(mostHandles) {
		if h, err := borrow(process, 4*(i+1)); err == nil {
			same := sameObject(h, file)
			if _ = windows.CloseHandle(h); same {
				return true, nil
			}
		}
	}
	return false, nil
}
