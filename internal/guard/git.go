package guard

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
)

// valuedGlobals are git's own options that take the next argument.
var valuedGlobals = []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"}

func (g *Guard) git(dir string, args []string, depth int) *Refusal {
	end := 0
	for end < len(args) && strings.HasPrefix(args[end], "-") {
		switch arg := args[end]; {
		case slices.Contains([]string{"-h", "--help", "-v", "--version"}, arg):
			return nil
		case slices.Contains(valuedGlobals, arg):
			end++
		}
		end++
	}
	if end >= len(args) {
		return nil
	}
	r := repo{g, dir, args[:end:end]}
	if refusal, decided := g.byPrefix("git", args[end:]); decided {
		return refusal
	}
	command, args := args[end], args[end+1:]
	if len(args) > 0 && (args[0] == "-h" || args[0] == "--help") {
		return nil
	}
	switch command {
	case "reset":
		return r.reset(args)
	case "checkout":
		return r.checkout(args)
	case "switch":
		return r.switchBranch(args)
	case "restore":
		return r.restore(args)
	case "clean":
		return r.clean(args)
	case "stash":
		return r.stash(args)
	case "push":
		return r.push(args)
	}
	if slices.Contains(profile.HarmlessGit, command) {
		return nil
	}
	return r.alias(command, args, depth)
}

func (r repo) alias(name string, args []string, depth int) *Refusal {
	definition, defined := r.run("config", "--get", "alias."+name)
	if !defined {
		return nil
	}
	line, forShell := strings.CutPrefix(strings.TrimSpace(definition), "!")
	commands := splitCommands(line)
	if len(commands) == 0 {
		return nil
	}
	last := &commands[len(commands)-1]
	*last = append(*last, args...)
	if !forShell {
		return r.guard.check(r.dir, slices.Concat([]string{"git"}, r.globals, *last), depth+1)
	}
	// git runs a shell alias at the root.
	dir := r.dir
	if root, ok := r.run("rev-parse", "--show-toplevel"); ok {
		dir = strings.TrimSuffix(root, "\n")
	}
	for _, command := range commands {
		if savesWork(command) {
			// The repository's present state says nothing about what follows.
			return nil
		}
		if refusal := r.guard.check(dir, command, depth+1); refusal != nil {
			return refusal
		}
	}
	return nil
}

func savesWork(command []string) bool {
	return len(command) > 1 && command[0] == "git" &&
		(command[1] == "commit" || command[1] == "stash" && !slices.Contains(command, "clear"))
}

// splitCommands cuts an alias into simple commands. It knows quotes and the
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
