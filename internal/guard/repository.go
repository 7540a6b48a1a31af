package guard

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/git"
	"github.com/agentsh/agentsh/internal/places"
)

func isOfRepository(place places.Place) bool {
	return place.Kind == places.Repository || place.Kind == places.History
}

// canSpareRepository reports whether nothing is lost with what the targets take of the repository around dir.
func (g *Guard) canSpareRepository(dir string, targets []target) bool {
	root := files.RepositoryRoot(dir)
	roots := &places.Set{}
	roots.Add(places.Repository, root)
	var gone git.Paths
	for _, t := range targets {
		gone = append(gone, t.Path)
		place, exact := roots.LostWith(t.Path)
		if place.Path == "" {
			continue
		}
		if !exact && !holdsNothingBut(t.Path, root) {
			return false
		}
		gone = append(gone, root)
	}
	return git.IsExpendable(root, gone, g.Env)
}

// holdsNothingBut reports whether all that lies in the folder outer is the way down to inner.
func holdsNothingBut(outer, inner string) bool {
	if !files.Within(inner, outer) {
		return false
	}
	for ; inner != outer; inner = filepath.Dir(inner) {
		entries, err := os.ReadDir(filepath.Dir(inner))
		isOther := func(entry os.DirEntry) bool { return entry.Name() != filepath.Base(inner) }
		if err != nil || slices.ContainsFunc(entries, isOther) {
			return false
		}
	}
	return true
}
