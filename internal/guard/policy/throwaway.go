package policy

import (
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

// isThrowaway reports whether, by the names that a command goes by, all that it destroys is made to be dropped.
func (m matcher) isThrowaway(c cmdline.Command, setting Setting, variables map[string]string) bool {
	given := m.namesGiven(variables)
	given.where = append(given.where, withoutLogins(setting.words)...)
	if m.environmentChoosesData(c, variables) {
		given.where = append(given.where, given.environments...)
	} else {
		given.others = append(given.others, given.environments...)
	}
	isLive := func(name string) bool { return nameHas(name, liveWords) }
	isThrowaway := func(name string) bool { return nameHas(name, throwawayWords) && !isNegated(name) }
	isKept := func(name string) bool { return !isThrowaway(name) }
	switch {
	case slices.ContainsFunc(slices.Concat(given.where, given.scopes, given.targets, given.others), isLive):
		return false
	case slices.ContainsFunc(given.where, isThrowaway):
		return true
	}
	targets := given.targets
	if len(given.scopes) > 0 && !slices.ContainsFunc(given.scopes, isKept) {
		if given.staysInScope {
			return true
		}
		targets = given.beyondScope
	}
	return len(targets) > 0 && !slices.ContainsFunc(targets, isKept)
}

// isNegated is true of a selector for all but what it names.
func isNegated(name string) bool {
	return strings.Contains(name, "!") || strings.Contains(name, " notin")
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
