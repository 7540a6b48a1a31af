package files

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Some file systems take a name in any letter case, and in either form of Unicode.

// Fold returns one text for all the spellings that such a file system takes for the same.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// AsSpelled returns a path with each part that exists spelled as its folder lists it.
func AsSpelled(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if dir == path {
		return path
	}
	dir = AsSpelled(dir)
	path = filepath.Join(dir, name)
	if !mayHaveOtherSpellings(path) {
		return path
	}
	names := namesIn(dir)
	at := slices.IndexFunc(names, func(listed string) bool { return Fold(listed) == Fold(name) })
	if at < 0 || slices.Contains(names, name) {
		return path
	}
	return filepath.Join(dir, names[at])
}

// mayHaveOtherSpellings spares most paths the listing of their folders.
func mayHaveOtherSpellings(path string) bool {
	name := filepath.Base(path)
	isASCII := !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
	return Exists(path) && (!isASCII || Exists(filepath.Join(filepath.Dir(path), swapCase(name))))
}

// IgnoresSpelling reports whether the file system of an existing folder is such a one.
func IgnoresSpelling(dir string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		names := namesIn(dir)
		for _, name := range names {
			if other := swapCase(name); other != name {
				return !slices.Contains(names, other) && Exists(filepath.Join(dir, other))
			}
		}
	}
	return runtime.GOOS != "linux"
}

func namesIn(dir string) []string {
	folder, err := OpenShared(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}

func swapCase(name string) string {
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}
