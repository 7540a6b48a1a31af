package files

import (
	"bytes"
	"strings"
)

// A database is a main file and its companions, which are named after it. They are sound only as a set:
// a log of one moment beside the main file of another corrupts it. All goes by the names, since an
// encrypted database has no header to tell it by.

// sharedMemory is the companion that readers write too, and that SQLite makes anew if it is stale.
const sharedMemory = "-shm"

// The last is DuckDB's, and the others are SQLite's.
var companions = []string{"-wal", sharedMemory, "-journal", ".wal"}

// DatabaseOf returns the main file of the set that a name or a path would belong to. That is itself for most.
func DatabaseOf(path string) string {
	for _, suffix := range companions {
		main, isCompanion := strings.CutSuffix(path, suffix)
		if isCompanion && main != "" && !strings.HasSuffix(main, "/") {
			return main
		}
	}
	return path
}

// DatabaseFiles returns all that could be in that set, the main file first.
func DatabaseFiles(path string) []string {
	set := []string{DatabaseOf(path)}
	for _, suffix := range companions {
		set = append(set, set[0]+suffix)
	}
	return set
}

// IsSharedMemory is true of the one file of a set that holds none of its data.
func IsSharedMemory(path string) bool { return strings.HasSuffix(path, sharedMemory) }

// IsSQLite knows a database that has no companion at the moment.
func IsSQLite(path string) bool {
	const header = "SQLite format 3\x00"
	return bytes.Equal(Head(path, len(header)), []byte(header))
}
