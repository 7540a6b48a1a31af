package guard

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/proc"
)

// A shim is a link to agentsh that has the name of a program. Once the binary is
// deleted the links dangle, and a search of PATH passes over them. On Windows they
// are hard links or copies, which go on working.

// ShimDir returns the shims' folder in the state folder.
func ShimDir(state string) string { return filepath.Join(state, "shims") }

// ShimPath returns the shim of that name in dir.
func ShimPath(dir, name string) string { return filepath.Join(dir, name+shimEnding) }

// IsShimDir reports whether dir is a folder of shims, of any installation.
func IsShimDir(dir string) bool {
	dir = filepath.Clean(dir)
	return filepath.Base(dir) == "shims" && filepath.Base(filepath.Dir(dir)) == "agentsh"
}

// recordName is the file that says what the shims were made for: a stamp on its
// first line, and then where each program was found.
const recordName = ".record"

// LinkShims gives dir a link to binary for each of the helpers, and for each of
// the programs that the folders of path hold. A shim for a program that is not
// installed would make `command -v` lie.
func LinkShims(dir, binary string, helpers, programs, path []string) error {
	path = slices.DeleteFunc(slices.Clone(path), IsShimDir)
	// Installing or removing a program changes the time of its folder.
	sum := fnv.New64a()
	fmt.Fprintln(sum, binary, helpers, programs)
	// A shim that is no symbolic link does not follow an update.
	if info, err := os.Stat(binary); err == nil && shimEnding != "" {
		fmt.Fprintln(sum, info.ModTime().UnixNano())
	}
	for _, folder := range path {
		if info, err := os.Stat(folder); err == nil && filepath.IsAbs(folder) {
			fmt.Fprintln(sum, folder, info.ModTime().UnixNano())
		}
	}
	record, _ := files.Read(filepath.Join(dir, recordName))
	lines, stamp := strings.Split(string(record), "\n"), fmt.Sprintf("%x", sum.Sum64())
	if lines[0] == stamp {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// Other shells have other PATHs, so a shim stays for as long as its program does.
	found := map[string]string{}
	for _, real := range lines[1:] {
		if isProgram(real) {
			found[proc.ProgramName(real)] = real
		}
	}
	for _, name := range programs {
		if real := candidates(name, path); len(real) > 0 {
			found[name] = real[0]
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
		if err := files.Link(binary, ShimPath(dir, name)); err != nil {
			return err
		}
	}
	return files.WriteCache(filepath.Join(dir, recordName), []byte(stamp))
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || shimEnding != "")
}

// candidates returns each program of that name in the folders, without shims.
func candidates(name string, folders []string) (paths []string) {
	for _, dir := range folders {
		if dir == "" {
			dir = "."
		}
		for _, ending := range programEndings {
			if path := dir + string(filepath.Separator) + name + ending; !IsShimDir(dir) && isProgram(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// RealProgram returns the program that PATH gives when shims are passed over, or "".
func RealProgram(name string) string {
	return firstOr(candidates(name, filepath.SplitList(os.Getenv("PATH"))), "")
}

// StartedAsShim reports whether a process with this argv[0] was started through a shim.
func StartedAsShim(argv0 string) bool {
	name := proc.ProgramName(argv0)
	if strings.Contains(name, "agentsh") {
		return false
	}
	if slices.Contains(Shimmed(), name) {
		return true
	}
	if shimEnding != "" {
		self, _ := os.Executable()
		return IsShimDir(filepath.Dir(self))
	}
	if name != argv0 {
		return IsShimDir(filepath.Dir(argv0))
	}
	// The user's own link to agentsh under another name would be the first of that name.
	return !isSelf(RealProgram(name))
}

func isSelf(path string) bool {
	self, _ := os.Executable()
	return files.Same(path, self)
}
