package guard

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/undo"
)

// valuedGlobals are git's own options that take the next argument.
var valuedGlobals = []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"}

// gitCommand is a row of git's own table.
type gitCommand struct {
	// discards says what the command overwrites in the files and the index.
	discards func(*repo, []string) discard
	// judge refuses a call that loses something else.
	judge func(*repo, []string) *Refusal
	// loses says what else it destroys. If that is recursive, it is kept for a script too.
	loses     func(*repo, []string) undo.Loss
	recursive bool
}

func gitCommandNamed(name string) (row gitCommand, found bool) {
	row, found = map[string]gitCommand{
		"reset":     {discards: reset},
		"checkout":  {discards: checkout},
		"switch":    {discards: switchBranch},
		"restore":   {discards: restore},
		"clean":     {judge: clean, loses: cleanLoses, recursive: true},
		"stash":     {judge: stash, loses: stashLoses},
		"push":      {judge: push},
		"rm":        {discards: gitRm, loses: gitRmLoses},
		"branch":    {loses: branchLoses},
		"worktree":  {loses: worktreeLoses, recursive: true},
		"submodule": {loses: submoduleLoses},
	}[name]
	return row, found
}

// otherGitCommands are everyday commands without a row. git lets no alias hide
// them, which spares the guard a question.
var otherGitCommands = []string{
	"add", "am", "apply", "archive", "bisect", "blame", "bundle", "cat-file", "check-ignore",
	"cherry", "cherry-pick", "clone", "commit", "config", "describe", "diff", "diff-files", "diff-index",
	"diff-tree", "fetch", "for-each-ref", "format-patch", "fsck", "gc", "grep", "hash-object", "help", "init",
	"log", "ls-files", "ls-remote", "ls-tree", "merge", "merge-base", "mv", "name-rev", "notes", "pull",
	"range-diff", "rebase", "reflog", "remote", "rev-list", "rev-parse", "revert", "shortlog", "show",
	"show-ref", "status", "symbolic-ref", "tag", "update-index", "var", "version",
}

// splitGlobals returns git's own options, and the command with its arguments.
// A call for help has no command.
func splitGlobals(args []string) (globals, command []string) {
	isHelp := func(arg string) bool { return arg == "-h" || arg == "--help" }
	end := 0
	for ; end < len(args) && strings.HasPrefix(args[end], "-"); end++ {
		if arg := args[end]; isHelp(arg) || arg == "-v" || arg == "--version" {
			return nil, nil
		} else if slices.Contains(valuedGlobals, arg) {
			end++
		}
	}
	if end >= len(args) || end+1 < len(args) && isHelp(args[end+1]) {
		return nil, nil
	}
	return args[:end:end], args[end:]
}

func harmlessGit(args []string) bool {
	_, command := splitGlobals(args)
	return command == nil || slices.Contains(otherGitCommands, command[0])
}

// repo returns the repository of a call of git, and the call's row if it has one.
func (c call) repo() (r *repo, command []string, row gitCommand) {
	globals, command := splitGlobals(c.args)
	if command != nil {
		row, _ = gitCommandNamed(command[0])
	}
	return &repo{guard: c.Guard, dir: c.dir, globals: globals}, command, row
}

func git(c call) (refusal *Refusal) {
	r, command, row := c.repo()
	switch {
	case c.ForScript:
	case row.judge != nil:
		refusal = row.judge(r, command[1:])
	case row.discards != nil:
		refusal = r.refuseDiscard(row.discards(r, command[1:]), command)
	}
	// Without a repository the command fails too, and git says why.
	if refusal == nil || r.absent() {
		return nil
	}
	if !r.canBeNamed() {
		refusal.Safer = nil
	}
	for i, advice := range refusal.Safer {
		refusal.Safer[i] = slices.Concat([]string{"git"}, r.globals, advice)
	}
	return refusal
}

// gitAlias returns what an alias stands for.
func gitAlias(c call) []call {
	r, command, _ := c.repo()
	if c.ForScript || harmlessGit(c.args) {
		return nil
	}
	if _, builtIn := gitCommandNamed(command[0]); builtIn {
		return nil
	}
	line, forShell := strings.CutPrefix(r.line("config", "--get", "alias."+command[0]), "!")
	commands := splitCommands(line)
	if len(commands) == 0 {
		return nil
	}
	last := &commands[len(commands)-1]
	*last = append(*last, command[1:]...)
	if !forShell {
		return c.then(c.dir, slices.Concat([]string{"git"}, r.globals, *last))
	}
	// git runs a shell alias at the root.
	if root := r.root(); root != "" {
		return c.thenEach(root, commands)
	}
	return c.thenEach(c.dir, commands)
}
