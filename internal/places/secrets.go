package places

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// secretSetting matches a line, in lower case, that gives a secret a literal value.
// Most code that only handles one does not match. It is compiled on first use, and without
// sync.OnceValue, which would allocate at the start of each program that imports agentsh.
var (
	secretSetting     *regexp.Regexp
	secretSettingOnce sync.Once
)

func compileSecretSetting() {
	const (
		name = `(?:pass(?:word|wd|phrase)|[\W_](?:pass|auth)|secret|token|credentials?|` +
			`(?:api|access|secret|private|account|client)[_-]?key)(?:[_-](?:key|base|data))*`
		quoted = `["'][^"'$]`
		bare   = `[^\s"'$=](?:\S*[^\s,;(){\[])?\s*(?:\s#.*)?$`
		inXML  = `>[^<\s]+</`
		inURL  = `://[^/\s:@]*:[^/\s@$]+@`
	)
	secretSetting = regexp.MustCompile(name + `(?:["']?\s*[:=]\s*(?:` + quoted + `|` + bare + `)|` + inXML + `)|` + inURL)
}

// holdsSecret reports whether a text has a private key, or sets a password, a token or the like.
func holdsSecret(text string) bool {
	if strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, "SECRET-KEY") {
		return true
	}
	// These spare most lines the slow pattern.
	hints := []string{"pass", "auth", "secret", "token", "credential", "key", "://"}
	for line := range strings.SplitSeq(strings.ToLower(text), "\n") {
		if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(line, hint) }) {
			continue
		}
		secretSettingOnce.Do(compileSecretSetting)
		if secretSetting.MatchString(" " + line) {
			return true
		}
	}
	return false
}
