// Package bourne holds the scripts and the quoting that bash and zsh share.
package bourne

import (
	_ "embed"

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
	//go:embed autoupdate.sh
	autoupdate string
	//go:embed update.sh
	update string
	//go:embed agent.sh
	agent string
	//go:embed guard.sh
	guard string
	//go:embed again.sh
	again string
	//go:embed hook.sh
	hook string
)

// Base implements the parts of a shell that do not depend on which one it is.
type Base struct{}

// Quote returns printable ASCII that no locale, option or alias can misread.
func Quote(text string) string {
	if script.IsPlain(text) {
		return "'" + text + "'"
	}
	const hex = "0123456789abcdef"
	quoted := []byte("$'")
	for i, c := range []byte(text) {
		if script.IsPlain(text[i : i+1]) {
			quoted = append(quoted, c)
		} else {
			quoted = append(quoted, '\\', 'x', hex[c>>4], hex[c&15])
		}
	}
	return string(append(quoted, '\''))
}

// Quote is the function of the same name.
func (Base) Quote(text string) string { return Quote(text) }

// Warning prints a message, once, if the shell is interactive.
func (Base) Warning(message string) string {
	b := script.New(Quote, 0)
	b.Add(func(b *script.Builder, _ string) { b.Text(message) }, warning)
	return b.String()
}

// Errand marks a shell as an agent's, and changes nothing else.
func (Base) Errand() string { return "\\builtin export AGENT_DETECTED=true\n" }

// Dialect is what one of the two shells adds.
type Dialect struct {
	Name string
	// Head starts every script, and saves $? in __agentsh_status.
	Head string
	// Start defines an agent's functions, at @FUNCTIONS@, and calls them.
	Start string
	// Quoted: the functions stand there as one string.
	Quoted bool
	// Functions are the shell's own for an agent, and Prompt those for the plain prompt.
	Functions, Prompt string
	// Filter is the start of the hook. It leaves its finding in __agentsh_next.
	Filter string
}

// Person renders a person's script.
func (d *Dialect) Person(p *profile.Person) string {
	b := script.New(Quote, 2<<10)
	values := func(b *script.Builder, name string) {
		if name == "SHELL" {
			b.Code(d.Name)
		} else {
			b.PersonValue(p, name, ".sh")
		}
	}
	b.Add(values, d.Head, person)
	const mayFail = " 2>/dev/null || \\builtin true\n"
	for _, v := range p.Restore {
		b.Code(`\builtin export `, Quote(v.Name+"="+v.Value), mayFail)
	}
	if len(p.Unset) > 0 {
		b.Code(`\builtin unset -v`)
		b.Texts(p.Unset)
		b.Code(mayFail)
	}
	if p.BashHook != "" {
		b.Add(values, reach)
	}
	if !p.Brief {
		if p.AskPlugins {
			b.Add(values, plugins)
		}
		b.Add(values, autoupdate, update)
	}
	b.Add(values, status)
	return b.String()
}

// Agent renders an agent's script. own reports whether it has added a value of the shell's own.
func (d *Dialect) Agent(a *profile.Agent, own func(b *script.Builder, name string) bool) string {
	var values script.Values
	values = func(b *script.Builder, name string) {
		switch {
		case own(b, name):
		case name == "SHELL":
			b.Code(d.Name)
		case name == "PLAIN_PROMPT":
			b.Flag(a.PlainPrompt)
		case name == "DROP_LINE":
			b.Joined(a.Drop, " ")
		case name == "HARMLESS_GIT":
			b.Joined(profile.HarmlessGit, " ")
		case name == "DENIED_LINES":
			b.Code(deniedLines(a.Guard.Deny))
		case name == "SET_BASH_ENV":
			b.Add(values, reach)
		case name == "FUNCTIONS":
			b.Nested = d.Quoted
			b.Add(values, agent, guard, d.Functions)
			if a.PlainPrompt {
				b.Add(values, d.Prompt)
			}
			b.Nested = false
		default:
			b.AgentValue(a, name)
		}
	}
	b := script.New(Quote, 20<<10)
	b.Add(values, d.Head, d.Start, status)
	return b.String()
}

// deniedLines is a case pattern for a command, with a space at each end, that
// has the first two words of a deny prefix.
func deniedLines(deny [][]string) string {
	if len(deny) == 0 {
		return "''"
	}
	return script.Join(deny, "|", func(prefix []string) string {
		if len(prefix) == 1 {
			return Quote(" "+prefix[0]+" ") + "*"
		}
		return Quote(" "+prefix[0]) + "*" + Quote(" "+prefix[1]+" ") + "*"
	})
}
