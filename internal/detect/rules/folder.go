package rules

import (
	"cmp"
	"hash/fnv"
	"io/fs"
	"slices"
)

// ParseFolder returns the modules, by rank and then by file name.
func ParseFolder(folder fs.FS) (modules []Module, err error) {
	paths, _ := fs.Glob(folder, "*.json")
	for _, path := range paths {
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

// Checksum changes when any module in the folder does.
func Checksum(folder fs.FS) uint64 {
	sum := fnv.New64a()
	paths, _ := fs.Glob(folder, "*.json")
	for _, path := range paths {
		text, _ := fs.ReadFile(folder, path)
		sum.Write(text)
	}
	return sum.Sum64()
}
