package policy

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Allows reports whether an entry of the user's allow list starts the command word for word.
func (p *Policy) Allows(c cmdline.Command) bool {
	subcommand := c.Args()
	if c.Program() == "git" {
		_, subcommand = gitcmd.Split(c.Args())
	}
	return slices.ContainsFunc(p.Allow, func(entry []string) bool {
		starts := func(args []string) bool {
			return len(entry)-1 <= len(args) && slices.EqualFunc(entry[1:], args[:len(entry)-1], p.same)
		}
		return entry[0] == c.Program() && (starts(c.Args()) || starts(subcommand))
	})
}

// Denial is a rule that refuses a command.
type Denial struct {
	// Words are those of the command that the rule itself spells out, and so no secret.
	Words []string
	// Subcommand is the second of them, if it is one.
	Subcommand string
	Reason     string
}

// Denies returns the first rule of the user, the projects and the named packs that refuses a command, or nil.
func (p *Policy) Denies(c cmdline.Command) *Denial {
	lists, _ := p.withProjects(foldersOf(c)...)
	for _, rule := range slices.Concat(lists.Deny, p.packRules(c, lists.Packs)) {
		if m := (matcher{p, c.Program(), c.Args(), rule}); rule.Words[0] == m.program && m.matches() {
			return m.denial()
		}
	}
	return nil
}

func (m matcher) denial() *Denial {
	d := &Denial{Reason: reasonOf(m.rule)}
	for _, word := range m.rule.Words {
		if !m.rule.Loose {
			d.Words = append(d.Words, word)
		} else if word != anyWords {
			spelled := strings.Split(word, "|")
			typed := slices.IndexFunc(spelled, func(w string) bool { return slices.Contains(m.args, w) })
			d.Words = append(d.Words, spelled[max(typed, 0)])
		}
	}
	if len(d.Words) > 1 && !cmdline.IsOption(d.Words[1]) && (m.rule.Loose || cmdline.IsPlainWord(d.Words[1])) {
		d.Subcommand = d.Words[1]
	}
	return d
}

func reasonOf(rule config.Rule) string {
	if rule.Reason == "" {
		return "it is on the deny list in " + names.Show(rule.Source)
	}
	const longest = 500
	reason := strings.TrimRight(strings.ToValidUTF8(rule.Reason[:min(len(rule.Reason), longest)], ""), ".")
	return names.Show(reason) + " (from " + names.Show(rule.Source) + ")"
}

// anyWords, in a pack's rule, stands for any number of words.
const anyWords = "..."

// matcher compares one rule with one command.
type matcher struct {
	*Policy
	program string
	args    []string
	rule    config.Rule
}

// matches finds the rule's words in their order, with options and their values
// between them, and the rule's options anywhere.
func (m matcher) matches() bool {
	rule := m.rule
	if m.onlyAsks() || slices.ContainsFunc(rule.Unless, func(arg string) bool { return slices.Contains(m.args, arg) }) {
		return false
	}
	if rule.SQL != nil && !slices.ContainsFunc(m.args, func(arg string) bool { return holdsStatement(arg, rule.SQL) }) {
		return false
	}
	return m.from(rule.Words[1:], nil)
}

// onlyAsks is true of a call for help and of a dry run, unless the rule names just that.
func (m matcher) onlyAsks() bool {
	harmless := []string{"--help", "-help", "--dry-run", "--dry-run=client", "--dry-run=server", "--dry-run=true", "--dryrun"}
	options := m.options()
	if _, command := gitcmd.Split(m.args); m.program == "git" && len(command) > 0 && (command[0] == "push" || command[0] == "clean") {
		harmless = append(harmless, "-n")
	} else if m.program == "aws" && len(options) > 0 && options[len(options)-1] == "help" {
		return true
	}
	return slices.ContainsFunc(options, func(arg string) bool { return slices.Contains(harmless, arg) && !slices.Contains(m.rule.Words, arg) })
}

// options returns the arguments before "--".
func (m matcher) options() []string {
	if end := slices.Index(m.args, "--"); end >= 0 {
		return m.args[:end]
	}
	return m.args
}

// from goes through the rest of the rule, having collected the words that must stand in order.
func (m matcher) from(rest, words []string) bool {
	switch {
	case len(rest) == 0:
		_, command := gitcmd.Split(m.args)
		return m.inOrder(words, m.args) || m.program == "git" && m.inOrder(words, command)
	case rest[0] == "--":
		return m.from(rest[1:], words)
	case !cmdline.IsOption(rest[0]):
		return m.from(rest[1:], append(slices.Clip(words), rest[0]))
	}
	if name, value, attached := strings.Cut(rest[0], "="); attached {
		return m.hasValue(name, value) && m.from(rest[1:], words)
	}
	// The word after an option may be its value, as in `-n prod`, or a word of the command.
	return len(rest) > 1 && m.hasValue(rest[0], rest[1]) && m.from(rest[2:], words) || m.hasOption(rest[0]) && m.from(rest[1:], words)
}

// inOrder reports whether args start with the words. Whether an option takes a value
// is the program's secret, so the argument after one may be passed over.
func (m matcher) inOrder(words, args []string) bool {
	afterOption := false
	for ; len(words) > 0 && len(args) > 0; args = args[1:] {
		arg := args[0]
		// Every program that has these gives them a value.
		isValue := afterOption && m.rule.Loose && slices.Contains([]string{"-n", "--namespace", "--context", "--profile", "--project"}, m.before(args))
		switch {
		case m.rule.Loose && words[0] == anyWords:
			if m.inOrder(words[1:], args) {
				return true
			}
		case cmdline.IsOption(arg):
			afterOption = arg != "--" && !strings.Contains(arg, "=")
		case !isValue && m.is(words[0], arg) && m.inOrder(words[1:], args[1:]):
			return true
		case afterOption:
			afterOption = false
		default:
			return false
		}
	}
	return len(words) == 0
}

// before returns the argument that comes before rest, which is an end of all the arguments.
func (m matcher) before(rest []string) string {
	if at := len(m.args) - len(rest) - 1; at >= 0 {
		return m.args[at]
	}
	return ""
}

func (m matcher) is(word, arg string) bool {
	return m.same(word, arg) || m.rule.Loose && matchesLoosely(word, arg)
}

func matchesLoosely(word, arg string) bool {
	for pattern := range strings.SplitSeq(strings.ToLower(word), "|") {
		if places.Match(pattern, strings.ToLower(arg)) {
			return true
		}
	}
	return false
}

func (m matcher) spellings(option string) []string {
	if m.rule.Loose {
		return strings.Split(option, "|")
	}
	return []string{option}
}

// cluster returns the letters of short options that stand together, as in -rf.
// Longer words with one dash are long options, as in Go's programs.
func cluster(word string) string {
	if cmdline.IsOption(word) && len(word) <= len("-abcd") && word[1] != '-' && !strings.Contains(word, "=") {
		return word[1:]
	}
	return ""
}

func (m matcher) hasOption(option string) bool {
	var letters string
	for _, arg := range m.options() {
		letters += cluster(arg)
	}
	return slices.ContainsFunc(m.spellings(option), func(option string) bool {
		if wanted := cluster(option); wanted != "" && strings.Trim(wanted, letters) == "" {
			return true
		}
		return slices.ContainsFunc(m.options(), func(arg string) bool {
			name, value, _ := strings.Cut(arg, "=")
			return cmdline.IsOption(arg) && strings.TrimLeft(name, "-") == strings.TrimLeft(option, "-") && value != "false"
		})
	})
}

func (m matcher) hasValue(option, value string) bool {
	args := m.options()
	for _, option := range m.spellings(option) {
		for i, arg := range args {
			rest, found := strings.CutPrefix(arg, option)
			if found && (rest == "" && i+1 < len(args) && m.is(value, args[i+1]) || m.is("="+value, rest) || len(option) == 2 && m.is(value, rest)) {
				return true
			}
		}
	}
	return false
}

func (p *Policy) same(word, arg string) bool { return word == arg || p.Dirs.Expand(word) == arg }
