//go:build unix

package toolpath

import (
	"path/filepath"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestWhatAProjectMayHaveChosen(t *testing.T) {
	h := scratch.New(t, `mkdir -p repo/src loose/src pinned/src plain cache/app/bin; git init -q repo
		touch pinned/mise.toml cache/app/pyvenv.cfg`)
	const node = ".local/share/mise/installs/node/lts/bin"
	for _, c := range []struct {
		opened, tools string
		isChosen      bool
	}{
		{"repo/src", "repo/src/bin", true},
		{"repo/src", "repo/.venv/bin", true},
		{"repo/src", "repo/tools/linux/bin", true},
		{"loose/src", "loose/.venv/bin", true},
		{"pinned/src", node, true},
		{"pinned", ".nvm/v20.1.0/bin", true},
		{"pinned", "cache/app/bin", true},
		{"gone", node, true},
		{"pinned", ".cargo/bin", false},
		{"pinned", ".local/share/mise/shims", false},
		{"plain", node, false},
		{".", node, false},
		{".", "repo/.venv/bin", false},
	} {
		opened := place{folder: filepath.Join(h.Dir, c.opened), home: h.Dir}
		got := opened.mayHaveChosen(filepath.Join(h.Dir, c.tools))
		scratch.Equal(t, "whether "+c.opened+" may have chosen "+c.tools, got, c.isChosen)
	}
}
