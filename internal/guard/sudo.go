package guard

import (
	"path"
	"slices"
	"strings"
)

var sudoSyntax = syntax{
	valued: "aCcDgpRrTtUu",
	long: "askpass auth-type= chdir= chroot= close-from= command-timeout= edit group= help host= list login-class= " +
		"non-interactive other-user= prompt= remove-timestamp role= stdin type= user= validate version",
	inOrder: true,
}

var envSyntax = syntax{valued: "uCS", long: "unset= chdir= split-string=", inOrder: true}

func (g *Guard) sudo(dir string, args []string, depth int) *Refusal {
	p := sudoSyntax.parse(args)
	if p.has("e", "edit", "l", "list", "h", "help", "V", "version") {
		return nil
	}
	command, moveTo := withoutAssignments(p.operands), p.value("D", "chdir")
	// `sudo env NAME=value command` is the usual way to pass a variable.
	if len(command) > 0 && path.Base(command[0]) == "env" {
		command = withoutAssignments(envSyntax.parse(command[1:]).operands)
	}
	if moveTo != "" {
		dir = realPath(dir, moveTo)
	}
	return g.check(dir, command, depth+1)
}

func withoutAssignments(words []string) []string {
	for len(words) > 0 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	return words
}

// NeverAsking returns sudo's arguments with -n, so that it fails where it would
// wait for a password. It leaves alone a call that has another source for one,
// or that sudo would reject with -n.
func NeverAsking(args []string) []string {
	if len(args) == 0 || sudoSyntax.parse(args).has("n", "non-interactive", "S", "stdin", "A", "askpass",
		"h", "help", "V", "version", "K", "remove-timestamp") || slices.Equal(args, []string{"-k"}) {
		return args
	}
	return append([]string{"-n"}, args...)
}
