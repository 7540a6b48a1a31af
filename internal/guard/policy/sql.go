package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
)

// holdsStatement reports whether an argument is SQL with a statement of one of the kinds.
func holdsStatement(arg string, kinds []string) bool {
	if !strings.ContainsAny(arg, " \t\n") {
		return false
	}
	isOfKind := func(statement string) bool { return keywordsOf(statement, kinds) != "" }
	return slices.ContainsFunc(statementsIn(arg), isOfKind)
}

// keywordsOf returns the words by which a statement is of one of the kinds, or "".
// A kind is the words that it starts with, and perhaps "without" and words that it must not have.
func keywordsOf(statement string, kinds []string) string {
	for _, always := range []string{" WHERE TRUE", " WHERE 1", " WHERE 1=1", " WHERE 1 = 1"} {
		statement = strings.TrimSuffix(statement, always)
	}
	for _, kind := range kinds {
		keywords, without, _ := strings.Cut(strings.ToUpper(kind), " WITHOUT ")
		words := strings.Fields(strings.ReplaceAll(statement, "(", " "))
		isExempt := slices.ContainsFunc(words, func(word string) bool { return isAmong(word, without) })
		if strings.HasPrefix(statement, keywords+" ") && !isExempt {
			return keywords
		}
	}
	return ""
}

// statementsIn returns an argument's statements in upper case. Text in quotes or comments is no statement.
func statementsIn(arg string) (found []string) {
	// The SQL may be attached to its option: --command=..., -e...
	if _, sql, attached := strings.Cut(arg, "="); attached && strings.HasPrefix(arg, "--") && !strings.HasPrefix(arg, "-- ") {
		arg = sql
	} else if cmdline.IsOption(arg) && arg[1] != '-' {
		arg = arg[2:]
	}
	inert := regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|\$\w*\$.*?\$\w*\$|--[^\n]*|/\*.*?\*/`)
	code := inert.ReplaceAllStringFunc(arg, func(text string) string {
		if text[0] == '-' || text[0] == '/' {
			return " "
		}
		// The words of a quoted name still tell a test's database.
		return " quoted_" + strings.Join(wordsIn(text), "_") + " "
	})
	for statement := range strings.SplitSeq(strings.ToUpper(code), ";") {
		found = append(found, strings.Join(strings.Fields(statement), " "))
	}
	return found
}
