package rules

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/digest"
)

func list(folder fs.FS) (paths []string) {
	entries, _ := fs.ReadDir(folder, ".")
	paths = make([]string, 0, len(entries))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, entry.Name())
		}
	}
	return paths
}

// ParseFolder returns the modules, by rank and then by file name.
func ParseFolder(folder fs.FS) (modules []Module, err error) {
	for _, path := range list(folder) {
		text, err := fs.ReadFile(folder, path)
		if err != nil {
			return nil, err
		}
		file, err := Parse(path, text)
		if err != nil {
			return nil, err
		}
		modules = append(modules, file.Modules...)
	}
	slices.SortStableFunc(modules, func(a, b Module) int { return cmp.Compare(a.Rank(), b.Rank()) })
	return modules, nil
}

// Checksum changes when any module does.
func Checksum(folder fs.FS) uint64 {
	var sum digest.Sum
	buf := make([]byte, 2048)
	for _, path := range list(folder) {
		file, err := folder.Open(path)
		if err != nil {
			continue
		}
		for n := len(buf); n == len(buf); {
			n, _ = file.Read(buf)
			sum.Add(buf[:n])
		}
		_ = file.Close()
	}
	return uint64(sum)
}
