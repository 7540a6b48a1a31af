//go:build unix

package history

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestGitTakesThePatchBack(t *testing.T) {
	for seed := range uint64(40) {
		f, random := newFixture(t, ""), rand.New(rand.NewPCG(seed, 24))
		f.scribble(random, 12)
		f.step("")
		before := f.describe(true)
		f.scribble(random, 6)
		var text strings.Builder
		list := patchOf(f.at("start")).Each()
		patch.Write(&text, list)
		f.Write("patch", text.String())
		// A patch cannot name an empty folder, which may stand where a file was.
		out, _ := f.Try("cd p && find . -mindepth 1 -type d -empty -delete && git apply -R --allow-empty ../patch")
		scratch.Equal(t, fmt.Sprint("the tree with seed ", seed, " after ", out, text.String()), f.describe(true), before)
	}
}

func TestAnIgnoredFilesTextShowsOnlyByItsPath(t *testing.T) {
	f := newFixture(t, "git init -q; echo .env >.gitignore; mkdir d; touch d/x .env")
	f.step("echo SECRET >.env; rm -r d; ln -s .. d; printf 'a\\0' >binary")
	for path, shows := range map[string]bool{".": false, ".env": true} {
		var text strings.Builder
		patch.Write(&text, patchOf(f.at("start", path)).Each())
		scratch.Equal(t, "whether the text is in "+text.String(), strings.Contains(text.String(), "SECRET"), shows)
		scratch.Equal(t, "whether the binary file is named", strings.Contains(text.String(), "# A binary (binary)"), !shows)
	}
}

func patchOf(m *Moment) patch.Patch {
	p, _ := m.Patch()
	return p
}
