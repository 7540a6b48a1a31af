package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
)

// holdsStatement reports whether an argument is SQL with a statement that starts with one of the keywords.
func holdsStatement(arg string, keywords []string) bool { return len(statementsIn(arg, keywords)) > 0 }

// statementsIn returns those statements. Text in quotes or comments is no statement.
func statementsIn(arg string, keywords []string) (found []string) {
	if !strings.ContainsAny(arg, " \t\n") {
		return nil
	}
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
		statement = strings.Join(strings.Fields(statement), " ")
		if slices.ContainsFunc(keywords, func(keyword string) bool { return strings.HasPrefix(statement, strings.ToUpper(keyword)+" ") }) {
			found = append(found, statement)
		}
	}
	return found
}
