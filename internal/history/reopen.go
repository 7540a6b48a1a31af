package history

import (
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/places"
)

// A command may have shut a folder, as `chmod 644 *` does. What that holds can be compared only once it is open again.

// reopen lets the owner into each such folder of an intent, and then wishes anew.
func (in *intent) reopen() {
	in.reopened = map[string]fs.FileMode{}
	for in.anew != nil && openShutFolders(in.wishes, in.reopened) {
		folders := slices.DeleteFunc(in.wishes, func(wish restore.Item) bool {
			_, isReopened := in.reopened[wish.Path]
			return !isReopened
		})
		in.wishes = append(in.anew(), folders...)
	}
}

// openShutFolders notes their modes, and reports whether there was any.
func openShutFolders(wishes []restore.Item, modes map[string]fs.FileMode) (hasOpened bool) {
	const readAndEnter = 0o500
	mounts := files.ReadMounts()
	for _, wish := range wishes {
		if _, isTried := modes[wish.Path]; isTried || wish.Wanted.Kind != restore.Folder || wish.IsBehindMount(mounts) {
			continue
		}
		info, err := os.Lstat(wish.Path)
		if err != nil || !info.IsDir() || info.Mode()&readAndEnter == readAndEnter {
			continue
		}
		// The way to it was scanned just now, and leads through no link.
		if places.Real("", wish.Path) == wish.Path && os.Chmod(wish.Path, info.Mode()|readAndEnter) == nil {
			modes[wish.Path] = info.Mode() & files.ModeBits
			hasOpened = true
		}
	}
	return hasOpened
}

func shutAgain(modes map[string]fs.FileMode) {
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(modes))) {
		_ = os.Chmod(path, modes[path])
	}
}
