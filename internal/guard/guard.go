// Package guard judges a command, after the shell has expanded it, by what it
// would destroy. It is a seat belt against accidents and no sandbox, and a
// false refusal is as much a fault as a miss.
package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
)

// Guard is a policy and the facts that it needs.
type Guard struct {
	config.Guard
	Home string
	// Personal are the standard folders of the user's own files.
	Personal []string
	// GitEnv is the environment for the git commands that read a repository's
	// state; nil is this process's own.
	GitEnv []string
}

// Refusal says what a command would lose, and what to run instead.
type Refusal struct {
	What  string // the command, in short: its arguments may hold secrets
	Loss  string
	Safer []string
}

// maxNesting bounds sudo within sudo, and aliases that lead to aliases.
const maxNesting = 16

// Check returns nil if the command may run in the folder dir, a real path.
func (g *Guard) Check(dir string, argv []string) *Refusal {
	if !g.Enabled {
		return nil
	}
	return g.check(dir, argv, 0)
}

func (g *Guard) check(dir string, argv []string, depth int) *Refusal {
	if len(argv) == 0 || depth > maxNesting {
		return nil
	}
	program, args := path.Base(argv[0]), argv[1:]
	if refusal, decided := g.byPrefix(program, args); decided {
		return refusal
	}
	switch program {
	case "sudo":
		return g.sudo(dir, args, depth)
	case "rm":
		return g.rm(dir, args)
	case "mv":
		return g.mv(dir, args)
	case "chmod", "chown":
		return g.chmodOrChown(dir, program, args)
	case "git":
		return g.git(dir, args, depth)
	}
	return nil
}

// byPrefix applies the user's lists. An allow prefix must start the command word
// for word; options may stand between the words of a deny prefix.
func (g *Guard) byPrefix(program string, args []string) (refusal *Refusal, decided bool) {
	same := func(word, arg string) bool { return word == arg || g.expandHome(word) == arg }
	for _, prefix := range g.Allow {
		if rest := prefix[1:]; prefix[0] == program && len(rest) <= len(args) && slices.EqualFunc(rest, args[:len(rest)], same) {
			return nil, true
		}
	}
	for _, prefix := range g.Deny {
		if prefix[0] != program {
			continue
		}
		rest := prefix[1:]
		for _, arg := range args {
			if len(rest) > 0 && same(rest[0], arg) {
				rest = rest[1:]
			} else if !strings.HasPrefix(arg, "-") {
				break
			}
		}
		if len(rest) == 0 {
			refusal = &Refusal{What: strings.Join(prefix, " "), Loss: "the user has put it on the deny list"}
			if !slices.ContainsFunc(g.Deny, func(p []string) bool { return len(p) == 1 && p[0] == program }) {
				refusal.Safer = []string{program, "--help"}
			}
			return refusal, true
		}
	}
	return nil, false
}

func (g *Guard) expandHome(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		return g.Home + text[1:]
	}
	return text
}

// Message is the refusal as the agent reads it.
func (r *Refusal) Message(configFile string) string {
	text := fmt.Sprintf("refused `%s`: %s. Nothing was run.\n", r.What, r.Loss)
	if r.Safer != nil {
		text += "Safer: " + commandLine(r.Safer) + "\n"
	}
	return text + "If it is really needed, ask the user, who can run it or add it to `allow` under [guard] in " + configFile + "."
}

func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = word
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@+,") != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// count names a number of files, and the first few.
func count(paths []string) string {
	const shown = 3
	if len(paths) == 1 {
		return fmt.Sprintf("1 file (%s)", paths[0])
	}
	list := strings.Join(paths[:min(shown, len(paths))], ", ")
	if len(paths) > shown {
		list += ", ..."
	}
	return fmt.Sprintf("%d files (%s)", len(paths), list)
}
