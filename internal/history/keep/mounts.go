package keep

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

var errShare = errors.New("a file system is mounted there that may be remote")

// stopsAtShare reports whether one is mounted at a doomed path. It may be huge, or not answer, so it is not entered.
// What would surely be lost there is refused.
func (k *keeper) stopsAtShare(f effect.File) bool {
	if !k.mounts.IsShare(f.Path) {
		return false
	}
	if k.skip != nil && k.skip.skip.Matches(f.Path) {
		return true
	}
	if !k.mayRefuse || f.Certainty != effect.Sure {
		k.miss(f, errShare)
		return true
	}
	k.tooLarge = &effect.Harm{
		What:  k.entry.Command,
		Loss:  "it would destroy all in " + names.Show(f.Path) + ", of which no copy can be kept: " + errShare.Error(),
		Paths: []string{f.Path},
	}
	return true
}

// noteMounts remembers those at, above and in some paths, so that a restore can tell one that has come since.
func (e *Entry) noteMounts(mounts files.Mounts, paths []string) {
	for mount := range mounts {
		matters := func(path string) bool { return files.Within(path, mount) || files.Within(mount, path) }
		if slices.ContainsFunc(paths, matters) && !slices.Contains(e.Mounts, effect.Path(mount)) {
			e.Mounts = append(e.Mounts, effect.Path(mount))
		}
	}
	slices.Sort(e.Mounts)
}

// TopOf returns the deepest folder around a path at which a mount is no stranger to the entry: one that it has
// noted, or one around the command's own folder, which a sandbox may show by other mounts.
func (e *Entry) TopOf(path string) string {
	if len(e.Mounts) == 0 {
		return filepath.Dir(path) // release 1f12d31 noted none
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if slices.Contains(e.Mounts, effect.Path(path)) || files.Within(string(e.Dir), path) {
			break
		}
	}
	return path
}
