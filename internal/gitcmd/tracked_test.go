package gitcmd

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestTrackedFindsEachPathAndItsFolders(t *testing.T) {
	paths := []string{"a", "a-b", "a.b/c", "b/c/d", "b/c/d", "b0", "new\nline", "z/\xff"}
	for count := range len(paths) + 1 {
		list := Tracked(strings.Join(append(paths[:count:count], ""), "\x00"))
		for _, path := range append([]string{"a.b", "b", "b/c", "b/c/d/e", "a-", "new", "z", "zz"}, paths...) {
			isInside := func(other string) bool { return strings.HasPrefix(other+"/", path+"/") }
			scratch.Equal(t, "whether it has "+path, list.Has(path), slices.Contains(paths[:count], path))
			want := slices.ContainsFunc(paths[:count], isInside)
			scratch.Equal(t, "whether it reaches "+path, list.Reaches(path), want)
		}
	}
}
