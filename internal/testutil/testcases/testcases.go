// Package testcases reads modules/testdata/cases.txt for the tests that share it,
// and invents process tables.
package testcases

import (
	"os"
	"strings"
	"testing"
)

// Case is one line.
type Case struct {
	Line  string
	ID    string // empty for a person, or for no harness
	Kind  string // terminal, headless or process
	Words []string
}

// Read returns the cases of the repository at root.
func Read(t *testing.T, root string) (cases []Case) {
	t.Helper()
	text, err := os.ReadFile(root + "/modules/testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		if len(words) < 3 || !strings.Contains(" terminal headless process ", " "+words[1]+" ") {
			t.Fatalf("bad case: %s", line)
		}
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], `\s`, " ")
		}
		cases = append(cases, Case{strings.TrimSpace(line), strings.TrimPrefix(words[0], "-"), words[1], words[2:]})
	}
	return cases
}
