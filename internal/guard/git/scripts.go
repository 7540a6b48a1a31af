package git

import (
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// withHooks are the subcommands that run a repository's hooks.
var withHooks = []string{"am", "checkout", "cherry-pick", "commit", "merge", "pull", "push", "rebase", "revert", "switch", "worktree"}

// MayStartScripts tells by the arguments alone whether git may start a hook or a script of the user's.
func MayStartScripts(args []string) bool {
	_, words := gitcmd.Split(args)
	return words != nil && (slices.Contains(withHooks, words[0]) || alwaysStartsScripts(words))
}

func alwaysStartsScripts(words []string) bool {
	has := func(word string) bool { return slices.Contains(words[1:], word) }
	switch words[0] {
	case "submodule":
		return has("foreach")
	case "bisect":
		return has("run")
	case "rebase":
		return cmdline.Syntax{Valued: "x", Long: "exec="}.Parse(words[1:]).Has("x", "exec")
	}
	return !isKnown(words[0])
}

// FolderForScripts returns git's own folder if the call starts a hook or a script, and else "".
func FolderForScripts(c cmdline.Command) string {
	r, words := repoOf(c, nil)
	if !MayStartScripts(c.Args()) || !alwaysStartsScripts(words) && !r.hasHooks() {
		return ""
	}
	return r.git.Line("--exec-path")
}

func (r *repo) hasHooks() bool {
	answer := r.git.Line("rev-parse", "--path-format=absolute", "--git-path", "hooks")
	entries, _ := os.ReadDir(places.Real(r.git.Dir, answer[strings.LastIndexByte(answer, '\n')+1:]))
	return answer != "" && slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".sample") })
}
