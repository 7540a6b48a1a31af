package files

import "path/filepath"

// Mount is a file system, or a part of one, at some path.
type Mount struct {
	// IsLocal: it is known to be served by this machine's kernel. Any other may not answer, and has a clock of its own.
	IsLocal    bool
	IsReadOnly bool
}

// Mounts are those that this process sees, by their real paths. They come from the system's table, since
// one that does not answer would hold up whoever asks it, and a device number tells of no bind mount.
type Mounts map[string]Mount

// Around returns the path of the nearest mount at or above a real path, or "".
func (all Mounts) Around(path string) string {
	for len(all) > 0 {
		if _, isMount := all[path]; isMount {
			return path
		}
		if path == filepath.Dir(path) {
			break
		}
		path = filepath.Dir(path)
	}
	return ""
}

// Between returns the mount that the way from a folder down to a path enters, or "".
func (all Mounts) Between(top, path string) string {
	if mount := all.Around(path); mount != top && Within(mount, top) {
		return mount
	}
	return ""
}

// Inside returns those below a folder.
func (all Mounts) Inside(dir string) Mounts {
	inside := Mounts{}
	for path, mount := range all {
		if path != dir && Within(path, dir) {
			inside[path] = mount
		}
	}
	return inside
}

// IsShare reports whether a mount that is not local stands at that very path.
func (all Mounts) IsShare(path string) bool {
	mount, isMount := all[path]
	return isMount && !mount.IsLocal
}

// IsOnShare reports whether a real path lies in such a mount.
func (all Mounts) IsOnShare(path string) bool { return all.IsShare(all.Around(path)) }
