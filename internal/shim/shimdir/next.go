package shimdir

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

// systemPath serves when neither PATH nor the record has the program.
var systemPath = []string{"/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"}

func searchPath() []string { return filepath.SplitList(os.Getenv("PATH")) }

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || onWindows)
}

// programsIn yields each program of that name in the folders, without shims.
func programsIn(name string, folders []string, yield func(string) bool) bool {
	endings := []string{""}
	if onWindows {
		// A search of PATH tries these, and they can be started without a shell's help.
		endings = []string{".com", ".exe", ".bat", ".cmd"}
	}
	for _, dir := range folders {
		if dir == "" {
			dir = "."
		}
		for _, ending := range endings {
			if path := dir + string(filepath.Separator) + name + ending; !Is(dir) && isProgram(path) && !yield(path) {
				return false
			}
		}
	}
	return true
}

func candidates(name string, folders []string) (paths []string) {
	programsIn(name, folders, func(path string) bool {
		paths = append(paths, path)
		return true
	})
	return paths
}

// OnPath returns the program that PATH gives when shims are passed over, or "".
func OnPath(name string) (program string) {
	programsIn(name, searchPath(), func(path string) bool {
		program = path
		return false
	})
	return program
}

// Real is OnPath for a program that agentsh itself needs, whatever a command has made of PATH.
func Real(name string) string {
	for program := range (Call{Argv0: name}).programs {
		return program
	}
	return ""
}

// Call is how a shim was reached.
type Call struct {
	// Argv0 is the program's name, or the shim's path.
	Argv0 string
	// ByFunction: a function of the shell has led here, and no search of PATH.
	ByFunction bool
}

// Name returns the program's name.
func (c Call) Name() string { return proc.ProgramName(c.Argv0) }

func (c Call) byPath() bool { return filepath.Base(c.Argv0) != c.Argv0 }

// programs yields those that the shim may stand for, the likeliest first.
func (c Call) programs(yield func(string) bool) {
	path, dir := searchPath(), os.Getenv(envvar.Shims)
	if c.byPath() {
		dir = filepath.Dir(c.Argv0)
	}
	// The record says where the program was when the shim was made.
	var beforeRecord, afterRecord []string
	switch at := slices.IndexFunc(path, Is); {
	case c.ByFunction:
		programsIn(c.Name(), path, yield)
		return
	case at >= 0:
		beforeRecord, afterRecord = path[at:], path[:at]
	case c.byPath():
		// Whoever saved this path meant the program of that time, and not a stand-in on today's PATH.
		afterRecord = path
	default:
		beforeRecord = path
	}
	if programsIn(c.Name(), beforeRecord, yield) {
		programsIn(c.Name(), slices.Concat(recordedFolder(dir, c.Name()), afterRecord, systemPath), yield)
	}
}

func recordedFolder(dir, name string) []string {
	if !Is(dir) {
		return nil
	}
	_, programs := readRecord(dir)
	for _, program := range programs {
		if proc.ProgramName(program) == name {
			return []string{filepath.Dir(program)}
		}
	}
	return nil
}

// trail is what a shim leaves for the next one. Another tool's wrapper may stand between
// ours and the real program, search PATH in its turn, and find ours again.
type trail struct {
	name       string
	pid, count int
	tried      []string
}

// longestTrail ends a loop through a wrapper that cannot be told from a program that calls itself.
const longestTrail = 32

func readTrail(name string) trail {
	fields := filepath.SplitList(os.Getenv(envvar.Trail))
	if len(fields) <= 3 || fields[0] != name {
		return trail{name: name}
	}
	pid, _ := strconv.Atoi(fields[1])
	count, _ := strconv.Atoi(fields[2])
	return trail{name, pid, count, fields[3:]}
}

func (t trail) environ() []string {
	fields := append([]string{t.name, strconv.Itoa(t.pid), strconv.Itoa(t.count)}, t.tried...)
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, envvar.Trail+"=") })
	return append(env, envvar.Trail+"="+strings.Join(fields, string(filepath.ListSeparator)))
}

// Next returns the program that a shim stands for, or "", and the environment for it.
// wrappedBy reports whether that pid is a shell script that has led to this process.
func (c Call) Next(wrappedBy func(pid int) bool) (program string, env []string) {
	t := readTrail(c.Name())
	switch {
	case t.count >= longestTrail:
	case t.pid == os.Getpid():
	case t.tried != nil && c.byPath() && wrappedBy(t.pid):
	default:
		// A script that calls itself does so by name, and means itself.
		t.tried = nil
	}
	again := ""
	for path := range c.programs {
		if slices.Contains(t.tried, path) {
			again = path
		} else if !isSelf(path) {
			program = path
			break
		}
	}
	if program == "" && t.count < longestTrail {
		program = again
	}
	return program, trail{t.name, os.Getpid(), t.count + 1, append(t.tried, program)}.environ()
}
