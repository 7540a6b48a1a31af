package checkpoint

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// A version control system's own data is neither recorded nor restored: going back would delete a person's commits.

var (
	historyFolders = []string{
		".git", ".jj", ".hg", ".sl", ".svn", ".bzr", "_darcs", ".pijul",
		"_MTN", ".bk", ".got", ".dolt", ".plastic", ".repo",
	}
	// Fossil keeps a checkout's state, and the repository, in a database each.
	historyFiles = []string{".fslckout", "_FOSSIL_"}
)

func isHistoryFile(name string) bool {
	main := files.DatabaseOf(name)
	return slices.Contains(historyFiles, main) || strings.HasSuffix(main, ".fossil")
}

// isHistory is false of a file with a folder's name, such as a worktree's .git.
func isHistory(name string, kind Kind) bool {
	if kind == File {
		return isHistoryFile(name)
	}
	return slices.Contains(historyFolders, name)
}

// withoutHistory returns an entry as a scan makes it now. Release 1f12d31 recorded all histories but git's.
func (e Entry) withoutHistory() Entry {
	if e.Kind != Absent && e.Kind.IsKnown() && isHistory(e.Name, e.Kind) {
		return Entry{Name: e.Name, Kind: Skipped}
	}
	return e
}
