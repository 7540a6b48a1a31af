// Package rules is the language in which modules describe agents: conditions
// on the environment, and patterns for processes.
package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// The types of Condition.
const (
	AnyOf       = "anyOf"
	AllOf       = "allOf"
	Not         = "not"
	EnvSet      = "env_set"
	EnvValue    = "env_value"
	EnvContains = "env_contains"
	EnvMatches  = "env_matches"
	FileExists  = "file_exists"
	NoTTY       = "no_tty"
)

// Condition is a tree of tests. The zero Condition never holds.
type Condition struct {
	Type       string
	Name       string // the variable
	Value      string // the value, substring, pattern or path
	Conditions []Condition
}

// Holds evaluates the condition.
func (c *Condition) Holds(w *proc.World) bool {
	switch c.Type {
	case AnyOf, AllOf:
		decisive := c.Type == AnyOf
		for i := range c.Conditions {
			if c.Conditions[i].Holds(w) == decisive {
				return decisive
			}
		}
		return !decisive
	case Not:
		return !c.Conditions[0].Holds(w)
	case EnvSet:
		return w.Env.Get(c.Name) != ""
	case EnvValue:
		value, set := w.Env(c.Name)
		return set && value == c.Value
	case EnvContains:
		return strings.Contains(w.Env.Get(c.Name), c.Value)
	case EnvMatches:
		value, set := w.Env(c.Name)
		return set && matches(c.Value, value)
	case FileExists:
		return w.Exists(c.Value)
	case NoTTY:
		return !w.AtTerminal()
	}
	return false
}

// matches compiles a pattern only when there is something to match, which at
// most shell starts is never. The parser has checked that it compiles.
func matches(pattern, text string) bool {
	matched, _ := regexp.MatchString(pattern, text)
	return matched
}

// Evidence names the leaves that make the condition hold, given that it does.
func (c *Condition) Evidence(w *proc.World) (leaves []string) {
	switch c.Type {
	case AnyOf, AllOf:
		for i := range c.Conditions {
			if child := &c.Conditions[i]; child.Holds(w) {
				leaves = append(leaves, child.Evidence(w)...)
			}
		}
		return leaves
	case Not:
		return nil
	}
	return []string{c.String()}
}

// Markers returns the variables that the condition asks for and that are set, but
// for those that people's shells need too.
func (c *Condition) Markers(w *proc.World) (list []string) {
	everyday := []string{"HOME", "USER", "SHELL", "TERM", "TERM_PROGRAM", "PAGER", "EDITOR", "LANG"}
	if (c.Type == EnvSet || c.Type == EnvValue) && c.Holds(w) && !slices.Contains(everyday, c.Name) {
		return []string{c.Name}
	}
	for i := 0; i < len(c.Conditions) && c.Type != Not; i++ {
		list = append(list, c.Conditions[i].Markers(w)...)
	}
	return list
}

// String describes the condition. It shows the rule's own text, never a value
// from the environment.
func (c *Condition) String() string {
	switch c.Type {
	case AnyOf:
		return c.join(" or ", "never")
	case AllOf:
		return c.join(" and ", "always")
	case Not:
		return "not " + c.join("", "")
	case EnvSet:
		return c.Name
	case EnvValue:
		return c.Name + "=" + c.Value
	case EnvContains:
		return c.Value + " in " + c.Name
	case EnvMatches:
		return c.Name + " matching /" + c.Value + "/"
	case FileExists:
		return "the file " + c.Value
	case NoTTY:
		return "no terminal"
	}
	return ""
}

func (c *Condition) join(separator, empty string) string {
	if len(c.Conditions) == 0 {
		return empty
	}
	parts := make([]string, len(c.Conditions))
	for i := range c.Conditions {
		child := &c.Conditions[i]
		parts[i] = child.String()
		if len(child.Conditions) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, separator)
}
