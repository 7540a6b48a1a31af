package proc

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// System returns the process table of this machine.
func System() Table { return procfs{root: "/proc/"} }

type procfs struct{ root string }

func (t procfs) dir(pid int) string { return t.root + strconv.Itoa(pid) + "/" }

func (t procfs) Process(pid int) (Process, error) {
	dir := t.dir(pid)
	var buf [512]byte
	stat, err := files.Head(dir+"stat", buf[:])
	if errors.Is(err, fs.ErrNotExist) {
		return Process{}, errors.New("it has exited or is hidden")
	}
	if err != nil {
		return Process{}, err
	}
	p, err := parseStat(stat)
	if err != nil {
		return p, err
	}
	// What names a program comes first, so a long command line may be cut.
	cmdline, err := readUpTo(dir+"cmdline", buf[:], 32<<10)
	if err != nil {
		return p, err
	}
	p.Args = splitNUL(cmdline)
	exe, _ := os.Readlink(dir + "exe")
	p.Exe = strings.TrimSuffix(exe, " (deleted)")
	p.FindScript(dir + "cwd")
	return p, nil
}

func (t procfs) Environ(pid int) ([]string, error) {
	block, err := readUpTo(t.dir(pid)+"environ", make([]byte, 8<<10), 8<<20)
	return splitNUL(block), err
}

// readUpTo reads a file whose size the system does not tell.
func readUpTo(path string, buf []byte, limit int) ([]byte, error) {
	for {
		data, err := files.Head(path, buf)
		if err != nil || len(data) < len(buf) || len(buf) >= limit {
			return data, err
		}
		buf = make([]byte, 8*len(buf))
	}
}
