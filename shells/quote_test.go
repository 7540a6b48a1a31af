package shells

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The whole of what each Quote may produce. e2e checks that the shells read it so.
var (
	bourneWord = regexp.MustCompile(`^(?:'([ -&(-\[\]-~]*)'|\$'((?:[ -&(-\[\]-~]|\\x[0-9a-f]{2})*)')$`)
	fishWord   = regexp.MustCompile(`^(?:'(?:[ -&(-\[\]-~]|\\['\\])*'|\\X[0-9a-f]{2})+$`)
	escape     = regexp.MustCompile(`\\[xX][0-9a-f]{2}|\\['\\]|^\$'|'`)
)

func unquote(word string) string {
	return escape.ReplaceAllStringFunc(word, func(token string) string {
		if value, err := strconv.ParseUint(token[min(2, len(token)):], 16, 8); err == nil {
			return string([]byte{byte(value)})
		}
		if rest, escaped := strings.CutPrefix(token, `\`); escaped {
			return rest
		}
		return ""
	})
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", "a b", "'", `\'`, "$(x)\n", "\xff\\x41", "$'"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, shape := range map[string]*regexp.Regexp{"zsh": bourneWord, "bash": bourneWord, "fish": fishWord} {
			if word := Named(name).Quote(text); !shape.MatchString(word) || unquote(word) != text {
				t.Errorf("%s quotes %q as %s", name, text, word)
			}
		}
	})
}
