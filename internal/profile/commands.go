package profile

// standardCommands mean the same to an agent everywhere, so no alias or
// function may change them: the file and text utilities of POSIX and
// coreutils, cd and git.
var standardCommands = []string{
	"awk", "base64", "basename", "cat", "cd", "chgrp", "chmod", "chown", "cksum", "cmp", "comm", "cp", "cut",
	"date", "dd", "df", "diff", "dirname", "du", "echo", "egrep", "env", "expand", "fgrep", "file", "find",
	"fold", "git", "grep", "head", "id", "install", "join", "less", "ln", "ls", "mkdir", "mkfifo", "mktemp",
	"more", "mv", "nl", "od", "paste", "patch", "printenv", "printf", "ps", "pwd", "readlink", "realpath",
	"rm", "rmdir", "sed", "seq", "sleep", "sort", "split", "stat", "tac", "tail", "tar", "tee", "touch", "tr",
	"truncate", "uname", "uniq", "unlink", "wc", "which", "xargs",
}

// GuardedPrograms are the programs that the guard has rules of its own for.
var GuardedPrograms = []string{"rm", "mv", "chmod", "chown", "git", "sudo"}

// HarmlessGit are git's own commands that the guard has no rule for. git lets
// no alias hide them, so a shell runs them without asking.
var HarmlessGit = []string{
	"add", "am", "apply", "archive", "bisect", "blame", "branch", "bundle", "cat-file", "check-ignore",
	"cherry", "cherry-pick", "clone", "commit", "config", "describe", "diff", "diff-files", "diff-index",
	"diff-tree", "fetch", "for-each-ref", "format-patch", "fsck", "gc", "grep", "hash-object", "help", "init",
	"log", "ls-files", "ls-remote", "ls-tree", "merge", "merge-base", "mv", "name-rev", "notes", "pull",
	"range-diff", "rebase", "reflog", "remote", "rev-list", "rev-parse", "revert", "rm", "shortlog", "show",
	"show-ref", "status", "submodule", "symbolic-ref", "tag", "update-index", "var", "version", "worktree",
}
