package checkpoint

import (
	"golang.org/x/sys/unix"

	"github.com/agentsh/agentsh/internal/files"
)

// isPlaceholder knows those of Windows, which WSL shows without blocks. Anywhere else, a file
// without blocks is sparse, or lies on a mount that counts none.
func (d openDir) isPlaceholder(stat *unix.Stat_t) bool {
	if stat.Mode&unix.S_IFMT != unix.S_IFREG || stat.Blocks > 0 || stat.Size <= blockSize {
		return false
	}
	var mount unix.Statfs_t
	return unix.Fstatfs(int(d), &mount) == nil && mount.Type == unix.V9FS_MAGIC && files.Exists("/run/WSL")
}
