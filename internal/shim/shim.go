// Package shim keeps a folder of links to agentsh, named after the guarded
// programs, for shells in which no function can stand in for them. Once the
// binary is deleted the links dangle, and a search of PATH passes over them.
package shim

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const folder = "shims"

// Dir returns the shims' folder in the state folder.
func Dir(state string) string { return filepath.Join(state, folder) }

// IsDir reports whether dir is a folder of shims, of any installation.
func IsDir(dir string) bool { return strings.HasSuffix(filepath.Clean(dir), "/agentsh/"+folder) }

// Link makes sure of a shim for each program that is installed.
func Link(dir, binary string, programs []string) error {
	for _, program := range programs {
		link := filepath.Join(dir, program)
		if target, _ := os.Readlink(link); target == binary || Real(program) == "" {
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

// Real returns the program that PATH gives when shims are passed over, or "".
func Real(program string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		path := filepath.Join(dir, program)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && !IsDir(dir) {
			if path == program {
				return "./" + path
			}
			return path
		}
	}
	return ""
}

// Started reports whether a process with this argv[0] was started through a shim.
func Started(argv0 string) bool {
	if strings.Contains(filepath.Base(argv0), "agentsh") {
		return false
	}
	if strings.Contains(argv0, "/") {
		return IsDir(filepath.Dir(argv0))
	}
	// Found on a PATH, which the caller need not have passed on. Only the user's
	// own link to agentsh under another name would be the first of that name.
	real, err := os.Stat(Real(argv0))
	self, _ := os.Executable()
	own, selfErr := os.Stat(self)
	return err != nil || selfErr != nil || !os.SameFile(real, own)
}
