package columns

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "a.txt": 5, "日本語": 6, "ｱ": 1, "Ａ": 2, "🎉": 2,
		"\u2764\ufe0f": 2, "e\u0301": 1, "\u1112\u1161\u11ab": 2,
	} {
		scratch.Equal(t, "the width of "+text, Width(text), want)
	}
}

func TestCuttingPartsNoCharacter(t *testing.T) {
	for _, c := range []struct{ text, fit, tail string }{
		{"ab", "ab  ", "ab"},
		{"日本", "日本", "日本"},
		{"abcde", "abc…", "…cde"},
		{"日本語", "日… ", "…語"},
		{"abe\u0301cd", "abe\u0301…", "…e\u0301cd"},
		{"ae\u0301bcd", "ae\u0301b…", "…bcd"},
	} {
		scratch.Equal(t, "Fit of "+c.text, Fit(c.text, 4), c.fit)
		scratch.Equal(t, "Tail of "+c.text, Tail(c.text, 4), c.tail)
	}
}
