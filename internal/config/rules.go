package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/tree"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Guard is a policy for the guard: the user's, a project's, or both together.
type Guard struct {
	Enabled bool
	Allow   [][]string // the first words of commands
	Deny    []Rule
	Protect []Place
	// Branches are those of a remote that take no push. Each pattern is a glob for a name.
	Branches []Place
	// Packs are those that a file has named. All their rules hold.
	Packs []PackName
	// DefaultPacks: the built-in packs refuse a sure loss, although no file has named them.
	DefaultPacks bool
}

// Rule is an entry of a deny list or a pack.
type Rule struct {
	// Words are the program, and then the words and options of the command.
	Words  []string
	Reason string
	Source string // the file that it comes from, or the pack's name
	// Loose is set in a pack: a word may have alternatives and globs, and case does not count.
	Loose bool
	// SQL, if not empty, are the statements of which an argument must hold one.
	SQL []string
	// Unless are arguments that make the command harmless.
	Unless []string
	// Strict is set in a built-in pack for a rule whose loss is not sure. It holds only once the pack is named.
	Strict bool
}

// Place is a protected path or glob. It starts with / or ~, or else lies in Root.
type Place struct{ Root, Pattern, Source string }

// PackName is the name of a pack that a file asks for.
type PackName struct {
	Name, Source string
	Line         int
}

func (g Guard) enabled() Guard {
	g.Enabled = true
	return g
}

// With returns the policy tightened by another. What both have stands once.
func (g Guard) With(more Guard) Guard {
	g.Deny = union(g.Deny, more.Deny, func(r Rule) string { return fmt.Sprint(r.Words, r.SQL, r.Unless, r.Source) })
	g.Protect = union(g.Protect, more.Protect, func(p Place) string { return p.Root + "\x00" + p.Pattern })
	g.Branches = union(g.Branches, more.Branches, func(p Place) string { return p.Pattern })
	g.Packs = union(g.Packs, more.Packs, func(p PackName) string { return p.Name })
	g.DefaultPacks = g.DefaultPacks || more.DefaultPacks
	return g
}

func union[T any](list, more []T, key func(T) string) []T {
	if len(list) == 0 || len(more) == 0 {
		return slices.Concat(list, more)
	}
	has := map[string]bool{}
	for _, item := range list {
		has[key(item)] = true
	}
	return slices.Concat(list, slices.DeleteFunc(slices.Clone(more), func(item T) bool { return has[key(item)] }))
}

// Denied returns the programs that the deny list names, while the guard is on.
func (g Guard) Denied() (programs []string) {
	for _, rule := range g.Deny {
		if g.Enabled && !slices.Contains(programs, rule.Words[0]) {
			programs = append(programs, rule.Words[0])
		}
	}
	return programs
}

// reservedWords cannot become guarded functions without breaking the shell.
const reservedWords = " . : [ alias and begin break builtin case command continue contains do done else end esac eval exec exit " +
	"export fi for function functions if local not or printf read return set shift source status string switch test then " +
	"time trap typeset unset until wait while elif in select coproc foreach repeat nocorrect declare "

// guardReader reads the lists of one file. It leaves out a bad entry, and goes on.
type guardReader struct {
	*tree.Reader
	// root is the repository of a project file.
	root string
	pack bool
}

func (r guardReader) lists(table tree.Table) (g Guard) {
	for _, item := range r.Items(table.Get("deny")) {
		g.Deny = append(g.Deny, r.rules(item)...)
	}
	for _, item := range r.Items(table.Get("protect")) {
		if pattern := r.pattern(item); pattern != "" {
			g.Protect = append(g.Protect, Place{r.root, pattern, r.Path})
		}
	}
	for _, item := range r.Items(table.Get("protect_branches")) {
		if pattern := strings.TrimPrefix(r.Word(item), "refs/heads/"); !places.IsGlob(pattern) {
			r.Fail(item, "%q is not a glob", pattern)
		} else if pattern != "" {
			g.Branches = append(g.Branches, Place{Pattern: pattern, Source: r.Path})
		}
	}
	for _, item := range r.Items(table.Get("packs")) {
		if name := strings.ToLower(r.Word(item)); name != "" {
			g.Packs = append(g.Packs, PackName{name, r.Path, item.Line})
		}
	}
	return g
}

// rules reads "a command" or { command = "...", reason = "..." }. In a pack, that may be a rule for several programs.
func (r guardReader) rules(n *tree.Node) (list []Rule) {
	rule, command := Rule{Source: r.Path, Loose: r.pack}, n
	if _, isTable := n.Value.(tree.Table); isTable {
		keys := []string{"command", "reason"}
		if r.pack {
			keys = append(keys, "sql", "unless", "strict")
		}
		table := r.Table(n, keys...)
		command, rule.Reason = r.Need(n, "command"), strings.Join(strings.Fields(r.String(table.Get("reason"))), " ")
		if r.pack {
			rule.SQL, rule.Unless = r.Words(table.Get("sql")), r.Words(table.Get("unless"))
			rule.Strict = table.Get("strict") != nil && r.Bool(table.Get("strict"))
		}
	}
	words := strings.Fields(r.Word(command))
	if len(words) == 0 {
		return nil
	}
	programs := words[:1]
	if r.pack {
		programs = strings.Split(words[0], "|")
	}
	for _, program := range programs {
		if rule.Words = r.command(command, append([]string{program}, words[1:]...)); rule.Words != nil {
			list = append(list, rule)
		}
	}
	return list
}

// command returns the words with a plain name for the program, or nil if that cannot have a shim and a function.
func (r guardReader) command(at *tree.Node, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	words[0] = path.Base(words[0])
	odd := strings.ContainsFunc(words[0], func(c rune) bool { return !names.IsVariable("_"+string(c)) && !strings.ContainsRune("-+.", c) })
	// A project must not replace agentsh's own links and functions.
	if odd || words[0][0] == '-' || strings.Contains(reservedWords, " "+words[0]+" ") || r.root != "" && (words[0][0] == '.' || strings.Contains(words[0], "agentsh")) {
		r.Fail(at, "%q must start with the name of a program, and %q is none that agentsh can guard", at.Key, words[0])
		return nil
	}
	return words
}

func (r guardReader) pattern(n *tree.Node) string {
	entry := r.Word(n)
	_, inHome := places.CutHome(entry)
	switch {
	case entry == "":
	case r.root != "":
		// As in .gitignore, a leading slash is the root.
		if relative := strings.TrimLeft(strings.ReplaceAll(entry, `\`, "/"), "/"); !inHome && filepath.IsLocal(relative) {
			return path.Clean(relative)
		}
		r.Fail(n, "%q needs paths inside the repository, not %q", n.Key, entry)
	case inHome || strings.HasPrefix(entry, "/") || filepath.IsAbs(entry):
		return entry
	default:
		r.Fail(n, "%q needs paths that start with / or ~/, not %q", n.Key, entry)
	}
	return ""
}

// ParseProject reads the project file of the repository at root. It can only tighten
// the guard, and what can be read of a bad one still holds.
func ParseProject(root, path string, text []byte) (Guard, error) {
	document, err := tree.SalvageTOML(path, text)
	r := guardReader{Reader: &tree.Reader{Path: path, Err: err}, root: root}
	lists := r.lists(r.Table(r.Table(document, "guard").Get("guard"), "deny", "protect", "protect_branches", "packs"))
	if r.Err != nil {
		lists = lists.With(r.rescue(text))
	}
	return lists, errors.Join(r.Err, tree.UndecodableInTOML(path, text))
}

// Pack is a named set of rules, with examples of what it refuses and allows.
type Pack struct {
	Name, Description string
	Source            string // the user's file, or empty if it is built in
	Rules             []Rule
	Refused, Allowed  []string
}

// ParsePack reads a pack's file. What can be read of a bad one still holds.
func ParsePack(name, path string, text []byte) (Pack, error) {
	document, err := tree.SalvageTOML(path, text)
	r := guardReader{Reader: &tree.Reader{Path: path, Err: err}, pack: true}
	table := r.Table(document, "description", "deny", "examples")
	examples := r.Table(table.Get("examples"), "refused", "allowed")
	pack := Pack{Name: name, Description: r.Word(table.Get("description")), Refused: r.Words(examples.Get("refused")), Allowed: r.Words(examples.Get("allowed"))}
	var lists Guard
	for _, item := range r.Items(r.Need(document, "deny")) {
		lists.Deny = append(lists.Deny, r.rules(item)...)
	}
	if r.Err != nil {
		lists = lists.With(r.rescue(text))
	}
	for _, rule := range lists.Deny {
		rule.Source = "the pack " + name
		pack.Rules = append(pack.Rules, rule)
	}
	return pack, errors.Join(r.Err, tree.UndecodableInTOML(path, text))
}
