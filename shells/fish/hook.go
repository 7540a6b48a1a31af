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
	personal := personValues(&h.Person)
	values := func(name string) string {
		switch name {
		case "HOOK":
			return quote(h.Path)
		case "CONFIG_DIR":
			return quote(h.ConfigDir)
		case "SOURCES":
			return words(h.Sources)
		case "MARKERS":
			tests := []string{`test -n "$` + strings.Join(h.Variables, "$") + `"`}
			for _, marker := range h.Markers {
				tests = append(tests, test(marker))
			}
			return strings.Join(tests, " || ")
		case "NAMES":
			return quote("^(" + anyOf(h.Names) + ")$|^(" + anyOf(h.Prefixes) + ")")
		case "SCRIPTS":
			return quote(anyOf(h.Scripts))
		case "INTERPRETERS":
			return words(proc.Interpreters)
		case "RENAMED_THREAD":
			return proc.RenamedThread
		}
		return personal(name)
	}
	var b script.Builder
	b.Add(values, hook, person)
	if h.Person.BashHook != "" {
		b.Add(values, reach)
	}
	b.Line(`status is-interactive || test "$argv" = agentsh-plugin || return 0`)
	b.Add(values, plugins)
	// At the top of an rc file, the settings for updates are yet to come.
	b.Line(`test "$argv" != agentsh-top || return 0`)
	b.Add(values, update)
	return b.String()
}

// anyOf is a regular expression for any of the texts.
func anyOf(texts []string) string {
	if len(texts) == 0 {
		return "(?!)"
	}
	return script.Join(regexp.QuoteMeta, texts, "|")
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
