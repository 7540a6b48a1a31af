// Package git works out what a call of git would destroy.
//
// A subcommand is on the list of those that cannot touch the files, or has a row in
// the table. Any other is not understood, and gets a checkpoint before it.
package git

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/guard/effect"
)

// harmless are the subcommands that cannot touch the files. git lets no alias hide them.
var harmless = []string{
	"add", "annotate", "archive", "blame", "bugreport", "bundle", "cat-file", "check-attr", "check-ignore", "check-mailmap",
	"check-ref-format", "cherry", "clone", "column", "commit", "commit-graph", "commit-tree", "config", "count-objects",
	"credential", "describe", "diff", "diff-files", "diff-index", "diff-tree", "fast-export", "fetch", "fetch-pack",
	"fmt-merge-msg", "for-each-ref", "fsck", "grep", "hash-object", "help", "index-pack", "init", "log", "ls-files",
	"ls-remote", "ls-tree", "merge-base", "merge-tree", "mktag", "mktree", "multi-pack-index", "name-rev", "notes",
	"pack-objects", "pack-refs", "patch-id", "range-diff", "reflog", "remote", "replace", "request-pull",
	"rev-list", "rev-parse", "shortlog", "show", "show-branch", "show-ref", "status", "stripspace", "symbolic-ref", "tag",
	"unpack-objects", "update-index", "update-ref", "var", "verify-commit", "verify-pack", "verify-tag", "version",
	"whatchanged", "write-tree",
}

// subcommand is a row of the table.
type subcommand struct {
	// syntax lists the options that are understood. Any other asks for a checkpoint.
	syntax cmdline.Syntax
	effect func(*repo, call) effect.Effect
	// recursive: it deletes whole folders, which counts for a script too.
	recursive bool
}

// call is a subcommand with its arguments.
type call struct {
	cmdline.Parsed
	words []string
}

func subcommandNamed(name string) (row subcommand, found bool) {
	switch name {
	case "reset":
		return subcommand{syntax: resetSyntax, effect: reset}, true
	case "checkout":
		return subcommand{syntax: checkoutSyntax, effect: checkout}, true
	case "switch":
		return subcommand{syntax: switchSyntax, effect: switchBranch}, true
	case "restore":
		return subcommand{syntax: restoreSyntax, effect: restore}, true
	case "rm":
		return subcommand{syntax: rmSyntax, effect: rm}, true
	case "clean":
		return subcommand{syntax: cleanSyntax, effect: clean, recursive: true}, true
	case "worktree":
		return subcommand{effect: worktree, recursive: true}, true
	case "submodule":
		return subcommand{effect: submodule}, true
	case "stash":
		return subcommand{effect: stash}, true
	case "branch":
		return subcommand{syntax: branchSyntax, effect: branch}, true
	case "push":
		return subcommand{syntax: pushSyntax, effect: push}, true
	case "merge", "pull", "rebase", "cherry-pick", "revert", "am":
		return subcommand{effect: merge}, true
	case "mv":
		return subcommand{syntax: mvSyntax, effect: mv}, true
	case "apply", "bisect", "read-tree", "checkout-index", "sparse-checkout", "format-patch", "mergetool":
		return subcommand{effect: anything}, true
	case "gc", "prune", "repack", "maintenance":
		// They touch no file, but delete the commits that the same command has just dropped. A checkpoint keeps those.
		return subcommand{effect: anything}, true
	}
	return subcommand{}, false
}

func isKnown(name string) bool {
	_, found := subcommandNamed(name)
	return found || slices.Contains(harmless, name)
}

// IsHarmless reports whether a call of git cannot touch the files.
func IsHarmless(args []string) bool {
	_, words := gitcmd.Split(args)
	if words == nil {
		return true
	}
	writesFile := func(arg string) bool {
		return strings.HasPrefix(arg, "--output") || arg == "-o" && words[0] == "archive"
	}
	return slices.Contains(harmless, words[0]) && !slices.ContainsFunc(words, writesFile)
}

// Short names a call without any argument that could be a secret.
func Short(args []string) string {
	if _, words := gitcmd.Split(args); words != nil && isKnown(words[0]) {
		return "git " + words[0]
	}
	return "git"
}

// SavesWork reports whether a call puts uncommitted work away safely.
func SavesWork(args []string) bool {
	_, words := gitcmd.Split(args)
	return words != nil && (words[0] == "commit" || words[0] == "stash" && !slices.Contains(words, "clear"))
}

// EffectOf returns what a call of git destroys. For a script, only recursive deletions count.
func EffectOf(c cmdline.Command, env []string, forScript bool) effect.Effect {
	if IsHarmless(c.Args()) {
		return effect.Effect{}
	}
	r, words := repoOf(c, env)
	row, found := subcommandNamed(words[0])
	switch {
	case forScript && !row.recursive:
		return effect.Effect{}
	case slices.Contains(harmless, words[0]):
		row.effect = writesOutput
	case !found && AliasOf(c, env).Argv != nil:
		return effect.Effect{} // the command that it stands for has the effect
	case !found:
		row.effect = anything
	}
	e := row.effect(r, call{row.syntax.Parse(words[1:]), words})
	// Without a repository the command fails too, and git says why.
	if r.isAbsent() {
		return effect.Effect{}
	}
	if forScript {
		e.Harm = nil
	}
	if e.Harm != nil {
		e.Harm.Safer = r.advice(e.Harm.Safer)
	}
	return e
}

// Alias is what an alias of git stands for: another call of git, a line for a shell, or nothing.
type Alias struct {
	Argv []string
	Line cmdline.Line
}

// AliasOf returns what the subcommand of a call stands for.
func AliasOf(c cmdline.Command, env []string) Alias {
	r, words := repoOf(c, env)
	if words == nil || isKnown(words[0]) {
		return Alias{}
	}
	text, forShell := strings.CutPrefix(r.line("config", "--get", "alias."+words[0]), "!")
	if text == "" {
		return Alias{}
	}
	if forShell {
		// git runs it at the root.
		dir := r.root()
		if dir == "" {
			dir = c.Dir
		}
		return Alias{Line: cmdline.Line{Text: text + ` "$@"`, Dir: dir, Args: words[1:]}}
	}
	commands, _ := cmdline.Line{Text: "git " + text}.Commands()
	if len(commands) != 1 {
		return Alias{}
	}
	return Alias{Argv: slices.Concat([]string{"git"}, r.git.Globals, commands[0].Args(), words[1:])}
}
