package places

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/files"
)

// WorkingDir returns this process's folder as a real path. For one that has been deleted
// it returns the path that it had, since ".." still leads out of it.
func WorkingDir() string {
	dir, err := syscall.Getwd()
	if err == nil {
		return realCase(dir)
	}
	if link, err := os.Readlink("/proc/self/cwd"); err == nil {
		return strings.TrimSuffix(link, " (deleted)")
	}
	if dir := os.Getenv("PWD"); filepath.IsAbs(dir) {
		return RealAsFarAsItExists(dir)
	}
	return ""
}

// Real resolves every link of a path that is absolute or starts in dir. It returns
// "" for one that leads nowhere.
func Real(dir, path string) string {
	for dir != "" && startsWithParent(path) && !files.Exists(dir) {
		dir, path = filepath.Dir(dir), "."+path[len(".."):]
		path = strings.TrimPrefix(path, "./")
	}
	if path = absolute(dir, path); path != "" {
		path, _ = files.RealPath(path)
	}
	return path
}

func startsWithParent(path string) bool { return path == ".." || strings.HasPrefix(path, "../") }

// RealAsFarAsItExists is Real for an absolute path whose end may be missing.
func RealAsFarAsItExists(path string) string {
	existing := files.ExistingParent(filepath.Join(path, "any"))
	return filepath.Join(Real("", existing), filepath.Clean(path)[len(existing):])
}

// Resolver turns operands into the paths that a command in Dir would act on.
type Resolver struct {
	Dir string
	// The folder of the last operand, as typed and resolved: neighbours mostly share it.
	parent, realParent string
}

// Followed resolves every link.
func (r *Resolver) Followed(operand string) string {
	if operand == "" {
		return ""
	}
	return Real(r.Dir, operand)
}

// Named resolves the links on the way to the last element, and that one too if the
// operand ends in a slash or a dot. It returns "" for a path that leads nowhere.
func (r *Resolver) Named(operand string) string {
	cut := strings.LastIndexByte(filepath.ToSlash(operand), '/') + 1
	parent, name := operand[:cut], operand[cut:]
	if name == "" || name == "." || name == ".." || isOtherName(name) {
		return r.Followed(operand)
	}
	real := r.Dir
	if parent != "" {
		if parent != r.parent {
			r.parent, r.realParent = parent, Real(r.Dir, parent)
		}
		real = r.realParent
	}
	if real == "" {
		return ""
	}
	return filepath.Join(real, name)
}

// IsFolder is false for a link to one.
func IsFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// NamesEveryVisibleEntry reports whether names are what `*` gives in dir, and two or more.
func NamesEveryVisibleEntry(dir string, names map[string]bool) bool {
	if len(names) < 2 {
		return false
	}
	entries, _ := os.ReadDir(dir)
	visible := 0
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' {
			if visible++; !names[name] {
				return false
			}
		}
	}
	return visible >= 2
}
