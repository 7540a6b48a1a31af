package profile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/ui/names"
)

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

// Some definitions are the user's choice for safety, and stay. Every shell and Go read these patterns alike.
const (
	// One for rm stays if its text does not match RunsRm, or does match Trash: without it,
	// files would be deleted for good.
	RunsRm = `(^|[^[:alnum:]_.-])g?rm([^[:alnum:]_.-]|$)`
	Trash  = `[Tt]rash`
	// A function for git always stays, and an alias unless it matches RunsGit, and so only adds options.
	RunsGit = `^[^[:alnum:]]*((command|noglob|nocorrect) )?(git|hub)([^[:alnum:]_.-]|$)`
	// A function that can refuse adds a rule. That shows in Refuses or, for one of the
	// Changers, which no cosmetic wrapper needs a test for, in Branches.
	Refuses  = `(return|exit) +[1-9]|>&2|[^[:alnum:]_]false([^[:alnum:]_]|$)`
	Branches = `[^[:alnum:]_](if|case|switch) `
	Changers = `^(rm|rmdir|mv|cp|ln|chmod|chown|chgrp|dd|tee|truncate|unlink|install|patch)$`
)

// Drops applies them to the alias or function for a standard command.
func Drops(name, text string, isFunction bool) bool {
	matches := func(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	switch {
	case name == "git":
		return !isFunction && matches(RunsGit, text)
	case name == "rm" && (!matches(RunsRm, text) || matches(Trash, text)):
		return false
	case !isFunction || name == "cd":
		return true
	}
	return !matches(Refuses, text) && (!matches(Changers, name) || !matches(Branches, text))
}

// DroppedNotice tells a person which of their aliases and functions an agent does not get.
func DroppedNotice(dropped []string) string {
	list := slices.Sorted(slices.Values(dropped))
	for i, name := range list {
		list[i] = names.Show(name)
	}
	return "an agent will not get your aliases or functions for " + strings.Join(list, ", ") + "; to give it one, name it under `keep` in config.toml"
}
