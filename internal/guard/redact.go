package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/git"
)

// Redact writes a command for a person who is to allow it. Besides the public words, it
// shows those that name a file, a known program, or git's subcommand, a remote or a revision.
func Redact(c cmdline.Command, public []string) string {
	inner := cmdline.Innermost(c)
	public = slices.Concat(public, strings.Fields(Short(inner)))
	if inner.Program() == "git" {
		public = append(public, git.NamesAmong(inner)...)
	}
	return cmdline.Redact(c, func(word string) bool {
		path := word
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.Dir, path)
		}
		return slices.Contains(public, word) || cmdline.IsLauncher(word) || word != "" && files.Exists(path)
	})
}
