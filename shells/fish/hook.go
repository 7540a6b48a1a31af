package fish

import (
	_ "embed"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/rules"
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
	v["REACH"] = script.Join(h.Person.Reach, "\n", func(r profile.Reach) string {
		return fmt.Sprintf("if string match -qr -- '%s' \"$%s\"\nstring match -qr -- '^$|%s$' \"$%[2]s\" || set -gx %[4]s \"$%[2]s\"\nset -gx %[2]s %[5]s\nend",
			script.Either(r.Shared, "^$|/", "^"), r.Variable, r.Hook, r.Earlier, language().ReachValue(r, "$user[1]"))
	})
	// fish 3.4 has no EUID.
	v["REACH"] = fmt.Sprintf("set -l user $EUID %d\n%s", os.Geteuid(), v["REACH"])
	return v.Render(hook, plugins)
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
