package checkpoint

import (
	"path/filepath"
)

// refsIn returns one status for all that holds a repository's HEAD, refs and stashes, in any of git's formats.
// Its stamp differs once one of those has changed, and a command that only reads leaves it alone.
// own is the work tree's folder in git, and shared that of all work trees.
func refsIn(own, shared string) (all status) {
	all.addFile(filepath.Join(own, "HEAD"))
	all.addFile(filepath.Join(own, "reftable", "tables.list"))
	if shared != own {
		all.addFile(filepath.Join(shared, "reftable", "tables.list"))
	}
	all.addFile(filepath.Join(shared, "packed-refs"))
	// All stashes but the newest are only in this log.
	all.addFile(filepath.Join(shared, "logs", "refs", "stash"))
	all.addFolders(filepath.Join(shared, "refs"))
	return all
}

func (all *status) addFile(path string) {
	if one, err := statusOf(path); err == nil {
		// A sum does not depend on the order in which a folder is listed.
		all.stamp += one.stamp
		all.mark += one.mark
		all.changed = max(all.changed, one.changed)
	}
}

// addFolders looks at no single ref. git renames each into place, which changes its folder.
func (all *status) addFolders(path string) {
	all.addFile(path)
	dir, err := openToList(path)
	if err != nil {
		return
	}
	entries, _ := dir.ReadDir(0)
	_ = dir.Close()
	for _, entry := range entries {
		if entry.IsDir() {
			all.addFolders(filepath.Join(path, entry.Name()))
		}
	}
}
