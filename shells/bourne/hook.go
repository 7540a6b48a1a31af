package bourne

import (
	"strings"

	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/rules"
	"github.com/agentsh/agentsh/shells/internal/script"
)

// Hook renders the hook. The shell's own filter comes first, and leaves its
// finding in __agentsh_next for the shared part.
func (d Dialect) Hook(h *profile.Hook, filter string) string {
	personal := d.personValues(&h.Person)
	var values script.Values
	values = func(name string) string {
		switch name {
		case "HOOK":
			return Quote(h.Path)
		case "CONFIG_DIR":
			return Quote(h.ConfigDir)
		case "MARKERS":
			return markers(h)
		case "CHANGED":
			return script.Join(func(path string) string { return Quote(path) + " -nt $__agentsh_word" }, h.Sources, " || ")
		case "NAMES":
			return Quote("/" + strings.Join(h.Names, "/") + "/")
		case "PREFIXES":
			return patterns(h.Prefixes, "", "*")
		case "SCRIPTS":
			return patterns(h.Scripts, "*", "*")
		case "INTERPRETERS":
			return strings.Join(proc.Interpreters, "|")
		case "RENAMED_THREAD":
			return proc.RenamedThread
		case "REACH":
			var b script.Builder
			if h.Person.BashHook != "" {
				b.Add(values, reach)
			}
			return b.String()
		}
		return personal(name)
	}
	var b script.Builder
	b.Add(values, filter, hook, plugins)
	// At the top of an rc file, the settings for updates are yet to come.
	b.Line(`if [[ ${1-} == agentsh-top ]]; then \builtin return 0; fi`)
	b.Add(values, update)
	return b.String()
}

// patterns is a case pattern for any of the texts. With none, it is one that
// no file name matches.
func patterns(texts []string, before, after string) string {
	if len(texts) == 0 {
		return "//"
	}
	return script.Join(func(text string) string { return before + Quote(text) + after }, texts, "|")
}

// markers is an expression for [[ ]]. One expansion of all the variables costs
// a third of what a test for each does.
func markers(h *profile.Hook) string {
	tests := []string{"-n " + script.Join(func(name string) string { return "${" + name + "-}" }, h.Variables, "")}
	for _, marker := range h.Markers {
		tests = append(tests, test(marker))
	}
	return strings.Join(tests, " || ")
}

func test(c rules.Condition) string {
	value := "${" + c.Name + "-}"
	switch c.Type {
	case rules.EnvSet:
		return "-n " + value
	case rules.EnvValue:
		if c.Value == "" {
			return "-z ${" + c.Name + "-unset}"
		}
		return value + " == " + Quote(c.Value)
	case rules.EnvContains:
		return value + " == *" + Quote(c.Value) + "*"
	case rules.FileExists:
		return "-e " + Quote(c.Value)
	case rules.Not:
		return "! ( " + test(c.Conditions[0]) + " )"
	}
	operator, empty := " || ", "-n ''"
	if c.Type == rules.AllOf {
		operator, empty = " && ", "-z ''"
	}
	if len(c.Conditions) == 0 {
		return empty
	}
	var tests []string
	for _, child := range c.Conditions {
		tests = append(tests, test(child))
	}
	return "( " + strings.Join(tests, operator) + " )"
}
