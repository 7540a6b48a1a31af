package fish

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
)

//go:embed hook.fish
var hook string

// Hook renders the hook.
func (Shell) Hook(h *profile.Hook) string {
	v := language().HookValues(h)
	v["SOURCES"], v["INTERPRETERS"] = language().Words(h.Sources), language().Words(proc.Interpreters)
	v["MARKERS"] = `test -n "$` + strings.Join(h.Markers.Variables, "$") + `"`
	for _, marker := range h.Markers.Others {
		v["MARKERS"] += " || " + test(marker)
	}
	v["NAMES"], v["SCRIPTS"] = quote("(?i)^(sh|dash|"+anyOf(h.Names)+")$|^("+anyOf(h.Prefixes)+")"), quote(anyOf(h.Scripts))
	v["REACH"], v["HAS_OWN_FILE"] = script.Join(h.Person.Reach, "\n", reach), "false"
	for _, r := range h.Person.Reach {
		if r.StandIns != "" {
			v["HAS_OWN_FILE"] = fmt.Sprintf(`not string match -qr -- '^$|%s$' "$%s"`, r.Hook, r.Variable)
		}
	}
	return v.Render(hook, plugins)
}

// reach is the code that exports a hook's variable. A stand-in stays, and only the binary can make one.
func reach(r profile.Reach) string {
	if r.StandIns != "" {
		standIn := "^" + regexp.QuoteMeta(bourne.Unexpanded(r.StandIns)+"/")
		return fmt.Sprintf(`string match -qr -- %s "$%s" || set -gx %[2]s %s`, quote(standIn), r.Variable, quote(r.Value))
	}
	return fmt.Sprintf("if string match -qr -- '%s' \"$%s\"\nstring match -qr -- '^$|%s$' \"$%[2]s\" || set -gx %[4]s \"$%[2]s\"\nset -gx %[2]s %[5]s\nend",
		script.Either(r.Shared, "^$|/", "^"), r.Variable, r.Hook, r.Earlier, quote(r.Value))
}

// anyOf is a regular expression for any of the texts.
func anyOf(texts []string) string {
	if len(texts) == 0 {
		return "(?!)"
	}
	return script.Join(texts, "|", regexp.QuoteMeta)
}

func test(c rules.Condition) string {
	value := `"$` + c.Name + `"`
	switch c.Type {
	case rules.EnvSet:
		return "test -n " + value
	case rules.EnvValue:
		return "begin; set -q " + c.Name + " && test " + value + " = " + quote(c.Value) + "; end"
	case rules.EnvContains:
		return "string match -qr -- " + quote(regexp.QuoteMeta(c.Value)) + " " + value
	case rules.FileExists:
		return "test -e " + quote(c.Value)
	case rules.Not:
		return "not " + test(c.Conditions[0])
	}
	operator, tests := " || ", []string{"false"}
	if c.Type == rules.AllOf {
		operator, tests = " && ", []string{"true"}
	}
	for _, child := range c.Conditions {
		tests = append(tests, test(child))
	}
	return "begin; " + strings.Join(tests, operator) + "; end"
}
