package policy

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentsh/agentsh/internal/cmdline"
)

var (
	throwawayWords = []string{
		"test", "tests", "testing", "testdb", "unittest", "pytest", "e2e", "ci", "tmp", "temp", "scratch",
	}
	// liveWords outweigh them.
	liveWords = []string{"prod", "production", "live"}
	// loginOptions take a user or a password, which says nothing about the data.
	loginOptions = []string{"-U", "-u", "-a", "--user", "--username", "--password", "--pass"}
)

// isThrowaway reports whether the names that a command goes by are those of data that is made to be dropped.
func (m matcher) isThrowaway(setting Setting, variables map[string]string) bool {
	where, targets := m.namesGiven()
	where = slices.Concat(withoutLogins(setting.words), where, slices.Collect(maps.Values(variables)))
	isThrowaway := func(name string) bool { return nameHas(name, throwawayWords) }
	switch {
	case slices.ContainsFunc(slices.Concat(where, targets), func(name string) bool { return nameHas(name, liveWords) }):
		return false
	case slices.ContainsFunc(where, isThrowaway):
		return true
	}
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(name string) bool { return !isThrowaway(name) })
}

// namesGiven parts the arguments into those that say where the command works, such as a host or
// a compose file, and those that it deletes.
func (m matcher) namesGiven() (where, targets []string) {
	afterOption := false
	for _, arg := range withoutLogins(m.args) {
		statements := statementsIn(arg, m.rule.SQL)
		switch {
		case len(statements) > 0:
			for _, statement := range statements {
				targets = append(targets, strings.Split(statement, ",")...)
			}
		case strings.ContainsAny(arg, " \t\n") && !isAssignment(arg), strings.HasPrefix(arg, "db:"):
			// Other SQL, and other tasks of rake.
		case cmdline.IsOption(arg), isAssignment(arg), afterOption, m.rule.SQL != nil:
			where = append(where, arg)
		case !m.isWordOfRule(arg) || strings.Contains(arg, "/"):
			targets = append(targets, arg)
		}
		afterOption = m.mayTakeValue(arg)
	}
	return where, targets
}

func (m matcher) isWordOfRule(arg string) bool {
	return slices.ContainsFunc(m.rule.Words[1:], func(word string) bool { return m.is(word, arg) })
}

func (m matcher) mayTakeValue(arg string) bool {
	if arg == "--force" || arg == "--if-exists" {
		return false
	}
	if arg == "-f" {
		return slices.Contains(m.rule.Words, "down") // a compose file; elsewhere it forces
	}
	return cmdline.IsOption(arg) && !strings.Contains(arg, "=")
}

func withoutLogins(args []string) (rest []string) {
	for at := 0; at < len(args); at++ {
		option, _, isAttached := strings.Cut(args[at], "=")
		if !slices.Contains(loginOptions, option) {
			rest = append(rest, args[at])
		} else if !isAttached && at+1 < len(args) && !cmdline.IsOption(args[at+1]) {
			at++
		}
	}
	return rest
}

// nameHas reports whether a name has one of the words, perhaps with a number after it. A URL's
// login does not count, nor do the folders of an absolute path.
func nameHas(name string, words []string) bool {
	if _, address, isURL := strings.Cut(name, "://"); isURL {
		name = address[strings.LastIndex(address, "@")+1:]
	}
	if name == "/tmp" {
		return false // where PostgreSQL has its socket
	}
	if path.IsAbs(name) {
		name = path.Base(name)
	}
	return slices.ContainsFunc(wordsIn(name), func(word string) bool {
		return slices.Contains(words, strings.TrimRight(word, "0123456789"))
	})
}

func wordsIn(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
