package bourne

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/rules"
	"github.com/agentsh/agentsh/shells/internal/script"
)

// Hook renders the hook.
func (d *Dialect) Hook(h *profile.Hook) string {
	// What may make a parent a harness, by its name alone.
	suspects := slices.Concat(h.Names, []string{proc.RenamedThread})
	suspectPrefixes := slices.Clone(h.Prefixes)
	for _, name := range proc.Interpreters {
		if prefix, open := strings.CutSuffix(name, "*"); open {
			suspectPrefixes = append(suspectPrefixes, prefix)
		} else {
			suspects = append(suspects, name)
		}
	}
	var values script.Values
	values = func(b *script.Builder, name string) {
		switch name {
		case "SHELL":
			b.Code(d.Name)
		case "NO_HINT":
			// A test for each variable costs three times as much as one for many;
			// but zsh copies the rest of a word at each $, so not for all.
			const perTest = 12
			b.Code(script.Join(slices.Collect(slices.Chunk(h.Hints.Variables, perTest)), " && ", func(names []string) string {
				return "-z $" + strings.Join(names, "$")
			}))
			for _, leaf := range h.Hints.Others {
				b.Code(" && ! ", test(leaf))
			}
		case "MARKERS":
			b.Code("-n ${", strings.Join(h.Markers.Variables, "-}${"), "-}")
			for _, marker := range h.Markers.Others {
				b.Code(" || ", test(marker))
			}
		case "CHANGED":
			b.Code(script.Join(h.Sources, " || ", func(path string) string { return Quote(path) + " -nt " + Quote(h.Path) }))
		case "HAS_MORE":
			b.Flag(h.Person.AutoUpdate || len(h.Person.Plugins) > 0)
		case "NO_SUSPECT":
			b.Joined(suspects, "/")
			b.Code(` != *"/$__agentsh_name/"*`)
			for _, prefix := range suspectPrefixes {
				b.Code(" && $__agentsh_name != ", Quote(prefix), "*")
			}
		case "NAMES":
			b.Joined(h.Names, "/")
		case "PREFIXES":
			b.Code(patterns(h.Prefixes, "", "*"))
		case "SCRIPTS":
			b.Code(patterns(h.Scripts, "*", "*"))
		case "INTERPRETERS":
			b.Code(strings.Join(proc.Interpreters, "|"))
		case "RENAMED_THREAD":
			b.Code(proc.RenamedThread)
		case "AGAIN":
			b.Add(values, again)
		case "AUTOUPDATE_FUNCTION":
			b.Add(values, autoupdate)
		case "BASH_ENV_ENTRY":
			if h.Person.BashHook != "" {
				b.Code("BASH_ENV=")
				values(b, "BASH_ENV")
			}
		case "SET_BASH_ENV":
			if h.Person.BashHook != "" {
				b.Add(values, reach)
			}
		default:
			b.HookValue(h, name, ".sh")
		}
	}
	b := script.New(Quote, 0)
	b.Add(values, d.Filter, hook, autoupdate, plugins)
	// At the top of an rc file, the settings for updates are yet to come.
	b.Code("if [[ ${1-} == agentsh-top ]]; then \\builtin return 0; fi\n")
	b.Add(values, update)
	return b.String()
}

// patterns is a case pattern for any of the texts. With none, it is one that
// no file name matches.
func patterns(texts []string, before, after string) string {
	if len(texts) == 0 {
		return "//"
	}
	return script.Join(texts, "|", func(text string) string { return before + Quote(text) + after })
}

// test is an expression for [[ ]].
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
	return "( " + script.Join(c.Conditions, operator, test) + " )"
}
