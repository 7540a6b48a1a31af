package profile

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/rules"
)

// Hook is what the hook knows. It is a filter: it may call the binary for a
// person, but never fails to call it for a strong marker or a harness parent.
type Hook struct {
	Person    Person
	Path      string // of the hook itself
	Note      string // the file in which a person's terminal notes PATH
	ConfigDir string
	// Sources are the files that the hook was made from.
	Sources []string
	// A command between EventStart and EventEnd is one of an agent's own hooks, and needs nothing.
	EventStart, EventEnd string
	// Markers call the binary.
	Markers Tests
	// The parent calls the binary by its name, the start of its name, or a
	// part of its script's path. Names are in lower case.
	Names, Prefixes, Scripts []string
}

// Tests hold if any variable is not empty, or any other condition holds. Those
// use no patterns, and do not ask about the terminal.
type Tests struct {
	Variables []string
	Others    []rules.Condition
}

// ForHook derives the filter from the modules. The caller adds the paths.
func ForHook(c *config.Config) Hook {
	h := Hook{
		Person:    Person{AskPlugins: true, Plugins: c.Plugins, AutoUpdate: c.Update.Auto},
		ConfigDir: c.Dir,
		Sources:   c.Sources,
	}
	h.Markers.Variables = append([]string{envvar.Mode, envvar.Changed}, c.Catalog.NameVariables...)
	for _, m := range c.Catalog.Modules {
		h.Markers.add(widen(m.Match, true))
		for _, harness := range m.Harnesses {
			h.Scripts = append(h.Scripts, harness.Scripts...)
			for _, name := range harness.Names {
				if prefix, open := strings.CutSuffix(strings.ToLower(name), "*"); open {
					h.Prefixes = append(h.Prefixes, prefix)
				} else {
					h.Names = append(h.Names, prefix)
				}
			}
		}
	}
	for _, list := range []*[]string{&h.Markers.Variables, &h.Names, &h.Prefixes, &h.Scripts} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return h
}

func (t *Tests) add(c rules.Condition) {
	switch c.Type {
	case rules.AnyOf:
		for _, child := range c.Conditions {
			t.add(child)
		}
	case rules.EnvSet:
		t.Variables = append(t.Variables, c.Name)
	default:
		t.Others = append(t.Others, c)
	}
}

// Signs returns short tests, of which one holds whenever one of the Others does.
func (t *Tests) Signs() (signs []rules.Condition) {
	for _, c := range t.Others {
		signs = addSign(signs, c)
	}
	return signs
}

func addSign(signs []rules.Condition, c rules.Condition) []rules.Condition {
	isKnown := func(sign rules.Condition) bool { return reflect.DeepEqual(sign, c) }
	switch {
	case c.Type == rules.AllOf && len(c.Conditions) > 0:
		return addSign(signs, c.Conditions[0])
	case c.Type == rules.AnyOf:
		for _, child := range c.Conditions {
			signs = addSign(signs, child)
		}
		return signs
	case slices.ContainsFunc(signs, isKnown):
		return signs
	}
	return append(signs, c)
}

func constant(holds bool) rules.Condition {
	if holds {
		return rules.Condition{Type: rules.AllOf}
	}
	return rules.Condition{Type: rules.AnyOf}
}

// widen returns a condition that a shell can test, and that holds at a terminal
// whenever c does. Under a "not" the direction turns, and it narrows instead.
func widen(c rules.Condition, wider bool) rules.Condition {
	switch c.Type {
	case "", rules.NoTTY:
		return constant(false)
	case rules.EnvMatches:
		pattern, err := regexp.Compile(c.Value)
		if err != nil || !wider {
			return constant(wider)
		}
		// Bytes that are not text match U+FFFD, which a shell would not find.
		if literal, _ := pattern.LiteralPrefix(); literal != "" && !strings.ContainsAny(literal, "\x00\uFFFD") {
			return rules.Condition{Type: rules.EnvContains, Name: c.Name, Value: literal}
		}
		set := rules.Condition{Type: rules.EnvSet, Name: c.Name}
		if pattern.MatchString("") {
			return rules.Condition{Type: rules.AnyOf, Conditions: []rules.Condition{set, {Type: rules.EnvValue, Name: c.Name}}}
		}
		return set
	case rules.AnyOf, rules.AllOf, rules.Not:
		result := rules.Condition{Type: c.Type}
		for _, child := range c.Conditions {
			result.Conditions = append(result.Conditions, widen(child, wider != (c.Type == rules.Not)))
		}
		return result
	}
	return c
}
