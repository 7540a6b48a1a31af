package places

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// secretSetting matches a line, in lower case, that gives a secret a literal value.
// Most code that only handles one does not match.
var secretSetting = sync.OnceValue(func() *regexp.Regexp {
	const (
		name = `(?:pass(?:word|wd|phrase)|[\W_](?:pass|auth)|secret|token|credentials?|` +
			`(?:api|access|secret|private|account|client)[_-]?key)(?:[_-](?:key|base|data))*`
		quoted = `["'][^"'$]`
		bare   = `[^\s"'$=](?:\S*[^\s,;(){\[])?\s*(?:\s#.*)?$`
		inXML  = `>[^<\s]+</`
		inURL  = `://[^/\s:@]*:[^/\s@$]+@`
	)
	return regexp.MustCompile(name + `(?:["']?\s*[:=]\s*(?:` + quoted + `|` + bare + `)|` + inXML + `)|` + inURL)
})

// holdsSecret reports whether a text has a private key, or sets a password, a token or the like.
func holdsSecret(text string) bool {
	if strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, "SECRET-KEY") {
		return true
	}
	// These spare most lines the slow pattern.
	hints := []string{"pass", "auth", "secret", "token", "credential", "key", "://"}
	for line := range strings.SplitSeq(strings.ToLower(text), "\n") {
		hasHint := slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(line, hint) })
		if hasHint && secretSetting().MatchString(" "+line) {
			return true
		}
	}
	return false
}
