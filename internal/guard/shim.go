package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const folder = "shims"

// ShimDir returns the shims' folder in the state folder.
func ShimDir(state string) string { return filepath.Join(state, folder) }

// IsShimDir reports whether dir is a folder of shims, of any installation.
func IsShimDir(dir string) bool { return strings.HasSuffix(filepath.Clean(dir), "/agentsh/"+folder) }

// LinkShims makes sure of a shim for each program that is installed.
func LinkShims(dir, binary string, programs []string) error {
	for _, program := range programs {
		link := filepath.Join(dir, program)
		if target, _ := os.Readlink(link); target == binary || RealProgram(program) == "" {
			continue
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		_ = os.Remove(link)
		if err := os.Symlink(binary, link); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// RealProgram returns the program that PATH gives when shims are passed over, or "".
func RealProgram(program string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		path := filepath.Join(dir, program)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && !IsShimDir(dir) {
			if path == program {
				return "./" + path
			}
			return path
		}
	}
	return ""
}

// StartedAsShim reports whether a process with this argv[0] was started through a shim.
func StartedAsShim(argv0 string) bool {
	if strings.Contains(filepath.Base(argv0), "agentsh") {
		return false
	}
	if strings.Contains(argv0, "/") {
		return IsShimDir(filepath.Dir(argv0))
	}
	// Found on a PATH, which the caller need not have passed on. Only the user's
	// own link to agentsh under another name would be the first of that name.
	real, err := os.Stat(RealProgram(argv0))
	self, _ := os.Executable()
	own, selfErr := os.Stat(self)
	return err != nil || selfErr != nil || !os.SameFile(real, own)
}
