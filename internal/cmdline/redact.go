package cmdline

import (
	"strings"
)

// Hidden stands for a word that may be a secret.
const Hidden = "…"

// Redact writes a command without any word that could be a token. It shows the
// program, the names of options, and the other words that isPublic vouches for.
func Redact(c Command, isPublic func(word string) bool) string {
	const mostWords = 24
	words := []string{c.Program()}
	for _, word := range c.Args() {
		shown := redactWord(word, isPublic)
		if len(words) > mostWords {
			shown = Hidden
		}
		if shown != Hidden || words[len(words)-1] != Hidden {
			words = append(words, shown)
		}
	}
	return strings.Join(words, " ")
}

func redactWord(word string, isPublic func(string) bool) string {
	// A longer cluster may be a letter and its value, as in mysql's -pSECRET.
	const longestCluster, longestName = len("-fdx"), 32
	name, _, hasValue := strings.Cut(word, "=")
	isLongOption := strings.HasPrefix(name, "--") && len(name) <= longestName && IsPlainWord(name)
	switch {
	case !IsKnown(word):
		return Hidden
	case isPublic(word):
		return Quote([]string{word})
	case isLongOption && hasValue:
		return name + "=" + Hidden
	case isLongOption:
		return name
	case IsOption(word) && len(word) <= longestCluster && IsPlainWord(strings.ToLower(word)):
		return word
	}
	return Hidden
}

// IsPlainWord reports whether a word has only small letters and dashes, as a subcommand does.
func IsPlainWord(word string) bool {
	return word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}
