package policy

import (
	"slices"
	"strings"
)

// This file follows a client's statements in their order, to find what is gone at their end.

// loss is a table, a schema or a database that a statement drops or empties.
type loss struct {
	name string
	// isElsewhere: it need not lie in the database that the client has connected to.
	isElsewhere bool
}

func (m matcher) losesNoRows() bool { return m.rule.SQL != nil && len(m.losses()) == 0 }

func (m matcher) addLostRows(g *given) {
	for _, lost := range m.losses() {
		g.targets = append(g.targets, lost.name)
		if lost.isElsewhere {
			g.beyondScope = append(g.beyondScope, lost.name)
		}
	}
	g.staysInScope = len(g.beyondScope) == 0
}

// isMySQL: there a schema is a database, and dropping or truncating commits at once.
func (m matcher) isMySQL() bool { return isAmong(m.program, "mysql mariadb") }

// losses leaves out what is rolled back, and the temporary tables that the same command has made.
func (m matcher) losses() (lost []loss) {
	var statements []string
	for _, arg := range m.args {
		statements = append(statements, statementsIn(arg)...)
	}
	const noTransaction = -1
	begunAt := noTransaction
	hasMoved := false
	isTemporary := map[string]bool{}
	for _, statement := range statements {
		verb, rest, _ := strings.Cut(statement, " ")
		switch {
		case isAmong(verb, "BEGIN START") && begunAt == noTransaction && !m.isMySQL():
			begunAt = len(lost)
		case isAmong(verb, "COMMIT END PREPARE"):
			begunAt = noTransaction
		case isAmong(verb, "ROLLBACK ABORT"):
			clear(isTemporary)
			if begunAt != noTransaction && !isAmong("TO", rest) {
				lost = lost[:begunAt]
				begunAt = noTransaction
			}
		case isAmong(verb, `USE CONNECT \C \CONNECT \U .OPEN`):
			clear(isTemporary)
			hasMoved = true
			begunAt = noTransaction
		case isAmong(verb, "ALTER DISCARD"):
			clear(isTemporary)
		case verb == "CREATE":
			isTemporary[temporaryTableIn(rest)] = true
		}
		keywords := keywordsOf(statement, m.rule.SQL)
		if keywords == "" {
			continue
		}
		isOfTables := !strings.HasPrefix(keywords, "DROP") || keywords == "DROP TABLE"
		for _, name := range namesIn(strings.TrimPrefix(statement, keywords)) {
			if isOfTables && name != "" && isTemporary[name] {
				isTemporary[name] = verb != "DROP"
				continue
			}
			lost = append(lost, loss{name, hasMoved || m.namesDatabase(keywords, name)})
		}
	}
	return lost
}

func (m matcher) namesDatabase(keywords, name string) bool {
	if m.isMySQL() && keywords == "DROP SCHEMA" {
		return true
	}
	if m.isMySQL() && strings.Contains(name, ".") {
		return true
	}
	return keywords == "DROP DATABASE"
}

// temporaryTableIn returns the temporary table that the words after CREATE make for the rest of the session, or "".
func temporaryTableIn(words string) string {
	kind, rest, _ := strings.Cut(words, " TABLE ")
	if !isAmong(kind, "TEMP TEMPORARY") || strings.Contains(rest, "ON COMMIT DROP") {
		return ""
	}
	return namesIn(rest)[0]
}

// namesIn returns the name that each part of a list with commas starts with.
func namesIn(list string) (names []string) {
	list, _, _ = strings.Cut(list, " RETURNING ")
	list, _, _ = strings.Cut(list, " USING ")
	list = strings.NewReplacer(" . ", ".", " .", ".", ". ", ".", "(", " ").Replace(list)
	for part := range strings.SplitSeq(list, ",") {
		words := slices.DeleteFunc(strings.Fields(part), func(word string) bool {
			return isAmong(word, "IF NOT EXISTS TABLE ONLY BY")
		})
		names = append(names, append(words, "")[0])
	}
	return names
}
