package guard

import (
	"slices"
	"strings"
)

var (
	sudoSyntax = syntax{
		valued: "aCcDgpRrTtUu",
		long: "askpass auth-type= chdir= chroot= close-from= command-timeout= edit group= help host= list login-class= " +
			"non-interactive other-user= prompt= remove-timestamp role= stdin type= user= validate version",
		inOrder: true,
	}
	envSyntax      = syntax{valued: "uCS", long: "unset= chdir= split-string=", inOrder: true}
	launcherSyntax = syntax{valued: "nks", long: "adjustment= kill-after= signal=", inOrder: true}
	shellSyntax    = syntax{valued: "oO", inOrder: true}
)

func sudo(c call) []call {
	p := sudoSyntax.parse(c.args)
	if p.has("e", "edit", "l", "list", "h", "help", "V", "version") {
		return nil
	}
	return c.thenIn(p.value("D", "chdir"), p.operands)
}

func env(c call) []call {
	p := envSyntax.parse(c.args)
	return c.thenIn(p.value("C", "chdir"), p.operands)
}

// thenIn is then for a program that takes a folder, and NAME=value before the command.
func (c call) thenIn(moveTo string, words []string) []call {
	for len(words) > 0 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	if moveTo == "" {
		return c.then(c.dir, words)
	}
	return c.then(realPath(c.dir, moveTo), words)
}

func launcher(c call) []call {
	command := launcherSyntax.parse(c.args).operands
	if c.program == "timeout" && len(command) > 0 {
		command = command[1:] // the duration
	}
	return c.then(c.dir, command)
}

// shellCommand serves for `sudo sh -c`: sudo takes the shims off PATH.
func shellCommand(c call) []call {
	if p := shellSyntax.parse(c.args); p.has("c") && len(p.operands) > 0 {
		return c.thenEach(c.dir, splitCommands(p.operands[0]))
	}
	return nil
}

// thenEach stops at a command after which the present state says nothing about the rest.
func (c call) thenEach(dir string, commands [][]string) (calls []call) {
	for _, command := range commands {
		savesWork := len(command) > 1 && command[0] == "git" &&
			(command[1] == "commit" || command[1] == "stash" && !slices.Contains(command, "clear"))
		if savesWork || command[0] == "cd" {
			break
		}
		calls = append(calls, c.then(dir, command)...)
	}
	return calls
}

// splitCommands cuts a command line into simple commands. It knows quotes and the
// shell's separators, and expands nothing but "$@", which it drops.
func splitCommands(line string) (commands [][]string) {
	var words []string
	var word []byte
	var quote byte
	inWord := false
	endWord := func() {
		if text := string(word); inWord && text != "$@" && (text != "{" || len(words) > 0) {
			words = append(words, text)
		}
		word, inWord = word[:0], false
	}
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(line):
			i++
			word, inWord = append(word, line[i]), true
		case c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '\'' || c == '"':
			quote, inWord = c, true
		case c == ' ' || c == '\t':
			endWord()
		case strings.IndexByte(";&|()\n", c) >= 0:
			if endWord(); len(words) > 0 {
				commands, words = append(commands, words), nil
			}
		default:
			word, inWord = append(word, c), true
		}
	}
	if endWord(); len(words) > 0 {
		commands = append(commands, words)
	}
	return commands
}
