// Package shimdir keeps the folder of shims, and finds the programs that they stand for.
//
// A shim is a link to agentsh that has the name of a program. Once the binary is
// deleted the links dangle, and a search of PATH passes over them. On Windows they
// are hard links or copies, which go on working.
package shimdir

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
)

const onWindows = runtime.GOOS == "windows"

// In returns the shims' folder in the state folder.
func In(state string) string { return filepath.Join(state, "shims") }

// Path returns the shim of that name in dir.
func Path(dir, name string) string {
	if onWindows {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

// Is reports whether dir is a folder of shims, of any installation.
func Is(dir string) bool {
	dir = filepath.Clean(dir)
	return filepath.Base(dir) == "shims" && filepath.Base(filepath.Dir(dir)) == "agentsh"
}

// recordName is the file that says what the shims were made for: a stamp on its
// first line, and then where each program was found.
const recordName = ".record"

// stampOf changes when the shims for these lists of programs may have to.
func stampOf(binary string, path []string, lists ...[]string) string {
	// Installing or removing a program changes the time of its folder.
	sum := fnv.New64a()
	fmt.Fprintln(sum, binary)
	for _, list := range lists {
		fmt.Fprintln(sum, strings.Join(list, " "))
	}
	// A shim that is no symbolic link does not follow an update.
	if info, err := os.Stat(binary); err == nil && onWindows {
		fmt.Fprintln(sum, info.ModTime().UnixNano())
	}
	for _, folder := range path {
		if info, err := os.Stat(folder); err == nil && filepath.IsAbs(folder) {
			fmt.Fprintln(sum, folder, info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%016x", sum.Sum64())
}

// link gives dir a link to binary for each of the helpers, and for each of
// the programs that the folders of path hold. A shim for a program that is not
// installed would make `command -v` lie.
func link(dir, binary, stamp string, helpers, programs, path []string) error {
	earlierStamp, earlier := readRecord(dir)
	if earlierStamp == stamp {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// Other shells have other PATHs, so a shim stays for as long as its program does.
	found := map[string]string{}
	for _, real := range earlier {
		if isProgram(real) {
			found[proc.ProgramName(real)] = real
		}
	}
	for _, name := range programs {
		if real := candidates(name, path); len(real) > 0 {
			found[name] = filepath.Clean(real[0])
		}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := proc.ProgramName(entry.Name()); found[name] == "" && name[0] != '.' && !slices.Contains(helpers, name) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	wanted := slices.Clone(helpers)
	for name, real := range found {
		wanted, stamp = append(wanted, name), stamp+"\n"+real
	}
	for _, name := range wanted {
		if err := files.Link(binary, Path(dir, name)); err != nil {
			return err
		}
	}
	return files.WriteCache(filepath.Join(dir, recordName), []byte(stamp))
}

func readRecord(dir string) (stamp string, programs []string) {
	record, _ := files.Read(filepath.Join(dir, recordName))
	lines := strings.Split(string(record), "\n")
	return lines[0], lines[1:]
}

// Retire turns each shim into a plain link to its program, since a build may have
// recorded the shim's path. Windows has no such links, and there the shims go.
func Retire(dir string) {
	_, programs := readRecord(dir)
	_ = os.RemoveAll(dir)
	for _, real := range programs {
		if !onWindows && filepath.IsAbs(real) && os.MkdirAll(dir, 0o700) == nil {
			_ = os.Symlink(real, Path(dir, proc.ProgramName(real)))
		}
	}
}

// StartedAsShim reports whether a process with this argv[0] was started through a shim.
// The usual programs are those that have one without any rule of the user's.
func StartedAsShim(argv0 string, usual func(name string) bool) bool {
	switch name := proc.ProgramName(argv0); {
	case strings.Contains(name, "agentsh"):
		return false
	case usual(name):
		return true
	case onWindows:
		self, _ := os.Executable()
		return Is(filepath.Dir(self))
	case name != argv0:
		return Is(filepath.Dir(argv0))
	default:
		// The user's own link to agentsh under another name would be the first of that name.
		first := OnPath(name)
		return first == "" || !isSelf(first)
	}
}

func isSelf(path string) bool {
	self, _ := os.Executable()
	return files.Same(path, self)
}
