package profile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/names"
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

// An alias or function for rm stays if its text does not match RunsRm, or does
// match Trash: without it, files would be deleted for good. Every shell and Go
// read these two patterns alike.
const (
	RunsRm = `(^|[^[:alnum:]_.-])g?rm([^[:alnum:]_.-]|$)`
	Trash  = `[Tt]rash`
)

// DropsRm applies them.
func DropsRm(text string) bool {
	return regexp.MustCompile(RunsRm).MatchString(text) && !regexp.MustCompile(Trash).MatchString(text)
}

// DroppedNotice tells a person which of their aliases and functions an agent does not get.
func DroppedNotice(dropped []string) string {
	list := slices.Sorted(slices.Values(dropped))
	for i, name := range list {
		list[i] = names.Show(name)
	}
	return "an agent will not get your aliases or functions for " + strings.Join(list, ", ") + "; to give it one, name it under `keep` in config.toml"
}
