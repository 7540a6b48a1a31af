package patch

import (
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	// A space stands for a line break.
	for name, c := range map[string]struct{ base, present, wanted, result string }{
		"distant lines":                 {"a B c d ", "a B c D ", "a b c d ", "a b c D "},
		"a line added after the edit":   {"a x ", "a x y ", "a ", "a y "},
		"the same change on both sides": {"a B ", "a b ", "a b ", "a b "},
		"the same line":                 {"a B ", "a C ", "a b ", "line 2"},
		"two insertions at one place":   {"a c ", "a b log c ", "a b c ", "lines 2-3"},
		"into a deleted block":          {"a { two } z ", "a z ", "a { one two } z ", "line 2"},
		"after a line with no end":      {"a b c ", "a b c mine ", "a b", "line 4"},
	} {
		lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, " ", "\n")) }
		merged, err := Merge(lines(c.base), lines(c.present), lines(c.wanted))
		got := strings.ReplaceAll(string(merged), "\n", " ")
		if err != nil {
			got = err.Error()
		}
		if got != c.result {
			t.Errorf("%s: got %q, want %q", name, got, c.result)
		}
	}
}
