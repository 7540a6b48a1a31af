// Package bourne holds the scripts and the quoting that bash and zsh share.
package bourne

import (
	_ "embed"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed status.sh
	status string
	//go:embed warning.sh
	warning string
	//go:embed person.sh
	person string
	//go:embed reach.sh
	reach string
	//go:embed plugins.sh
	plugins string
	//go:embed update.sh
	update string
	//go:embed agent.sh
	agent string
	//go:embed guard.sh
	guard string
	//go:embed hook.sh
	hook string
)

// Base implements the parts of a shell that do not depend on which one it is.
type Base struct{}

// Quote returns printable ASCII that no locale, option or alias can misread.
func Quote(text string) string {
	odd := func(c byte) bool { return c < ' ' || c > '~' || c == '\'' || c == '\\' }
	plain := true
	for i := 0; i < len(text) && plain; i++ {
		plain = !odd(text[i])
	}
	if plain {
		return "'" + text + "'"
	}
	const hex = "0123456789abcdef"
	quoted := []byte("$'")
	for _, c := range []byte(text) {
		if odd(c) {
			quoted = append(quoted, '\\', 'x', hex[c>>4], hex[c&15])
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '\''))
}

// Words quotes each item as a word of its own.
func Words(items []string) string { return script.Join(Quote, items, " ") }

// Quote is the function of the same name.
func (Base) Quote(text string) string { return Quote(text) }

// Warning prints a message, once, if the shell is interactive.
func (Base) Warning(message string) string {
	var b script.Builder
	b.Add(func(string) string { return Quote(message) }, warning)
	return b.String()
}

// Errand marks a shell as an agent's, and changes nothing else.
func (Base) Errand() string { return "\\builtin export AGENT_DETECTED=true\n" }

// Dialect is what one of the two shells adds.
type Dialect struct {
	Name string
	// Head starts every script, and saves $? in __agentsh_status.
	Head string
}

func (d Dialect) personValues(p *profile.Person) script.Values {
	return func(name string) string {
		if name == "SHELL" {
			return d.Name
		}
		return script.PersonValue(p, name, ".sh", Quote)
	}
}

// Person renders a person's script.
func (d Dialect) Person(p *profile.Person) string {
	var b script.Builder
	b.Grow(2 << 10)
	values := d.personValues(p)
	b.Add(values, d.Head, person)
	for _, v := range p.Restore {
		b.Line(`\builtin export `, Quote(v.Name+"="+v.Value), ` 2>/dev/null || \builtin true`)
	}
	if len(p.Unset) > 0 {
		b.Line(`\builtin unset -v `, Words(p.Unset), ` 2>/dev/null || \builtin true`)
	}
	if p.BashHook != "" {
		b.Add(values, reach)
	}
	if !p.Brief {
		if p.AskPlugins {
			b.Add(values, plugins)
		}
		b.Add(values, update)
	}
	b.Add(values, status)
	return b.String()
}

// AgentValues gives the values that both shells' agent scripts use.
func (d Dialect) AgentValues(a *profile.Agent) script.Values {
	return func(name string) string {
		if value, common := script.AgentValue(a, name, Quote); common {
			return value
		}
		switch name {
		case "SHELL":
			return d.Name
		case "DENIED_LINES":
			return deniedLines(a.Guard.Deny)
		case "HARMLESS_GIT_LINE":
			return Quote(" " + strings.Join(profile.HarmlessGit, " ") + " ")
		}
		return script.InstallValue(&a.Install, name, Quote)
	}
}

// deniedLines is a case pattern for a command, with a space at each end, that
// has the first two words of a deny prefix.
func deniedLines(deny [][]string) string {
	if len(deny) == 0 {
		return "''"
	}
	var patterns []string
	for _, prefix := range deny {
		if len(prefix) == 1 {
			patterns = append(patterns, Quote(" "+prefix[0]+" ")+"*")
		} else {
			patterns = append(patterns, Quote(" "+prefix[0])+"*"+Quote(" "+prefix[1]+" ")+"*")
		}
	}
	return strings.Join(patterns, "|")
}

// Functions renders the definitions of an agent's shell: the shared ones, and then own.
func Functions(values script.Values, own ...string) string {
	var b script.Builder
	b.Grow(12 << 10)
	b.Line("function __agentsh_reach {")
	b.Add(values, reach)
	b.Line("}")
	b.Add(values, agent, guard)
	b.Add(values, own...)
	return b.String()
}

// Agent renders an agent's script. Its start defines the functions and calls them.
func (d Dialect) Agent(start, functions string) string {
	var b script.Builder
	b.Grow(len(functions) + 2<<10)
	b.Add(func(string) string { return functions }, d.Head, start, status)
	return b.String()
}
