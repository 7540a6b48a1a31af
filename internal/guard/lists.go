package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/names"
)

// byLists applies the lists of the user, the projects and the packs. An allow entry
// must start the command word for word, and wins.
func (c call) byLists() (refusal *Refusal, decided bool) {
	command := c.args
	if c.program == "git" {
		_, command = splitGlobals(c.args)
	}
	for _, entry := range c.Allow {
		starts := func(args []string) bool {
			return len(entry)-1 <= len(args) && slices.EqualFunc(entry[1:], args[:len(entry)-1], c.same)
		}
		if entry[0] == c.program && (starts(c.args) || starts(command)) {
			return nil, true
		}
	}
	if c.ForScript {
		return nil, false
	}
	policy, _ := c.withProjects(workingDirs(c.dir, c.program, c.args)...)
	for _, rule := range slices.Concat(policy.Deny, c.packRules(policy.Packs)) {
		if rule.Words[0] == c.program && c.matches(rule) {
			return c.refusalBy(rule), true
		}
	}
	return nil, false
}

func (c call) refusalBy(rule config.Rule) *Refusal {
	// Of the words typed, only those are shown that the rule itself spells out.
	var words []string
	for _, word := range rule.Words {
		spelled := strings.Split(word, "|")
		if at := slices.IndexFunc(spelled, func(w string) bool { return slices.Contains(c.args, w) }); rule.Loose && word != anyWords {
			words = append(words, spelled[max(at, 0)])
		} else if !rule.Loose {
			words = append(words, word)
		}
	}
	refusal := &Refusal{What: strings.Join(words, " "), Command: c.short(), Loss: "it is on the deny list in " + names.Show(rule.Source)}
	if len(words) > 1 && c.program != "git" && (rule.Loose || strings.Trim(words[1], "abcdefghijklmnopqrstuvwxyz") == "") && !isOption(words[1]) {
		refusal.Command += " " + words[1]
	}
	if rule.Reason != "" {
		const longest = 500
		reason := strings.TrimRight(strings.ToValidUTF8(rule.Reason[:min(len(rule.Reason), longest)], ""), ".")
		refusal.Loss = names.Show(reason) + " (from " + names.Show(rule.Source) + ")"
	}
	return refusal
}

// anyWords, in a pack's rule, stands for any number of words.
const anyWords = "..."

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// matcher compares one rule with one command.
type matcher struct {
	call
	rule config.Rule
}

// matches finds the rule's words in their order, with options and their values
// between them, and the rule's options anywhere.
func (c call) matches(rule config.Rule) bool {
	m := matcher{c, rule}
	if m.onlyAsks() || slices.ContainsFunc(rule.Unless, func(arg string) bool { return slices.Contains(c.args, arg) }) {
		return false
	}
	if rule.SQL != nil && !slices.ContainsFunc(c.args, func(arg string) bool { return holdsStatement(arg, rule.SQL) }) {
		return false
	}
	return m.from(rule.Words[1:], nil)
}

// onlyAsks is true of a call for help and of a dry run, unless the rule names just that.
func (m matcher) onlyAsks() bool {
	harmless := []string{"--help", "-help", "--dry-run", "--dry-run=client", "--dry-run=server", "--dry-run=true", "--dryrun"}
	options := m.options()
	if _, command := splitGlobals(m.args); m.program == "git" && len(command) > 0 && (command[0] == "push" || command[0] == "clean") {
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
		_, command := splitGlobals(m.args)
		return m.inOrder(words, m.args) || m.program == "git" && m.inOrder(words, command)
	case rest[0] == "--":
		return m.from(rest[1:], words)
	case !isOption(rest[0]):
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
		case isOption(arg):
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
		if matched, _ := path.Match(pattern, strings.ToLower(arg)); matched {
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
	if isOption(word) && len(word) <= len("-abcd") && word[1] != '-' && !strings.Contains(word, "=") {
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
			return isOption(arg) && strings.TrimLeft(name, "-") == strings.TrimLeft(option, "-") && value != "false"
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

func (g *Guard) same(word, arg string) bool { return word == arg || g.expandHome(word) == arg }

func (g *Guard) expandHome(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		return g.Dirs.Home + text[1:]
	}
	return text
}
