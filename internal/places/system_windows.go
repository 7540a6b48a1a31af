package places

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// systemPlaces are Windows's own folders, and the roots of the drives that paths are on.
func systemPlaces(paths []string) (list []string) {
	root := cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`)
	drive := filepath.VolumeName(root) + `\`
	list = []string{drive, drive + "Users", root, filepath.Join(root, "System32"), filepath.Join(root, "SysWOW64")}
	for _, name := range []string{"ProgramFiles", "ProgramFiles(x86)", "ProgramW6432", "ProgramData", "PUBLIC"} {
		if path := os.Getenv(name); path != "" {
			list = append(list, path)
		}
	}
	for _, path := range paths {
		if drive := filepath.VolumeName(path) + `\`; path != "" && drive != list[len(list)-1] {
			list = append(list, drive)
		}
	}
	return list
}

// absolute joins as Windows does: by the text alone, and without dots or spaces at the end.
func absolute(dir, path string) string {
	path = strings.TrimPrefix(filepath.FromSlash(path), `\\?\`)
	switch {
	case filepath.VolumeName(path) != "":
	case dir == "":
		return ""
	case strings.HasPrefix(path, `\`):
		path = filepath.VolumeName(dir) + path
	default:
		path = filepath.Join(dir, path)
	}
	path, _ = filepath.Abs(path)
	return path
}

// isOtherName reports whether a last element may not be the file's own name, as PROGRA~1 or "C:" is not.
func isOtherName(name string) bool {
	return strings.ContainsAny(name, "~:") || strings.TrimRight(name, ". ") != name
}

// realCase gives a path the letter case that the disk has.
func realCase(dir string) string {
	dir, _ = files.RealPath(dir)
	return dir
}
