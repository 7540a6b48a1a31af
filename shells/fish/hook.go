package fish

import (
	_ "embed"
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
	values := func(b *script.Builder, name string) {
		switch name {
		case "SOURCES":
			b.Texts(h.Sources)
		case "MARKERS":
			b.Code(`test -n "$`, strings.Join(h.Markers.Variables, "$"), `"`)
			for _, marker := range h.Markers.Others {
				b.Code(" || ", test(marker))
			}
		case "NAMES":
			b.Text("^(" + anyOf(h.Names) + ")$|^(" + anyOf(h.Prefixes) + ")")
		case "SCRIPTS":
			b.Text(anyOf(h.Scripts))
		case "INTERPRETERS":
			b.Texts(proc.Interpreters)
		case "RENAMED_THREAD":
			b.Text(proc.RenamedThread)
		default:
			b.HookValue(h, name, ".fish")
		}
	}
	b := script.New(quote, 0)
	b.Add(values, hook, person)
	if h.Person.BashHook != "" {
		b.Add(values, reach)
	}
	b.Code(`status is-interactive || test "$argv" = agentsh-plugin || return 0`, "\n")
	b.Add(values, plugins)
	// At the top of an rc file, the settings for updates are yet to come.
	b.Code(`test "$argv" != agentsh-top || return 0`, "\n")
	b.Add(values, update)
	return b.String()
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
