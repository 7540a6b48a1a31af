package files

import (
	"fmt"
	"hash/fnv"
	"os"
)

// Stamp returns a number that differs once one of the files has changed, been replaced, come or gone.
func Stamp(paths []string) uint64 {
	sum := fnv.New64a()
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano(), info.Mode(), IDOf(info).Number)
		}
	}
	return sum.Sum64()
}
