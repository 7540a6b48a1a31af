//go:build unix

package gitcmd

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestASearchEndsWhenItHasSeenEnoughAndReportsAFailure(t *testing.T) {
	h := scratch.New(t, "git init -q; seq 200000 >numbers; git add numbers")
	git := &Git{Dir: h.Dir, Env: h.Env}
	seen := 0
	untilThree := func(line string) bool {
		seen++
		return line == "3"
	}
	scratch.Equal(t, "the error", git.Search("", untilThree, "show", ":numbers"), nil)
	scratch.Equal(t, "the lines seen", seen, 3)
	scratch.Fails(t, git.Search("", untilThree, "show", ":nosuch"), "nosuch")
}
