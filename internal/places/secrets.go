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
		// netrc's kind of file has no sign between a name and its value.
		spaced   = `(?:^\s*|\slogin\s+\S+\s+)password\s+[^\s$]\S*\s*$`
		inHeader = `(?:authorization["']?:\s*["']?(?:bearer|basic)|cookie:)\s+[\w.~+/=-]{8}`
		// These services start their tokens so.
		byPrefix = `\W(?:gh[opsu]_|github_pat_|glpat-|sk-|[rs]k_live_|xox[abp]-|npm_|hf_)[\w-]{24}`
	)
	byName := name + `(?:["']?\s*[:=]\s*(?:` + quoted + `|` + bare + `)|` + inXML + `)`
	secretSetting = regexp.MustCompile(strings.Join([]string{byName, inURL, spaced, inHeader, byPrefix}, "|"))
}

// holdsSecret reports whether a text has a private key, or sets a password, a token or the like.
func holdsSecret(text string) bool {
	if strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, "SECRET-KEY") {
		return true
	}
	// These spare most lines the slow pattern.
	hints := strings.Fields("pass auth secret token credential key cookie :// " +
		"gho_ ghp_ ghs_ ghu_ _pat_ glpat- sk- _live_ xox npm_ hf_")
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
