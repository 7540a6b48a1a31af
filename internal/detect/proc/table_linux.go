package proc

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// System returns the process table of this machine.
func System() Table { return procfs{root: "/proc/"} }

type procfs struct{ root string }

func (t procfs) dir(pid int) string { return t.root + strconv.Itoa(pid) + "/" }

func (t procfs) Process(pid int) (Process, error) {
	dir := t.dir(pid)
	stat, err := os.ReadFile(dir + "stat")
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
	cmdline, err := readUpTo(dir+"cmdline", 32<<10)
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
	block, err := readUpTo(t.dir(pid)+"environ", 8<<20)
	return splitNUL(block), err
}

func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
