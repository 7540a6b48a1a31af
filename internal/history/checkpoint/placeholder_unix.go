//go:build unix && !darwin

package checkpoint

import "golang.org/x/sys/unix"

// isPlaceholder goes by the only sign that there is here: a file of some size that has no blocks.
func isPlaceholder(stat *unix.Stat_t) bool {
	return stat.Mode&unix.S_IFMT == unix.S_IFREG && stat.Blocks == 0 && stat.Size > blockSize
}
