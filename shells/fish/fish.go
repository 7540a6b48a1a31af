// Package fish renders the scripts for fish 3.4 and later.
package fish

import (
	_ "embed"
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed warning.fish
	warning string
	//go:embed person.fish
	person string
	//go:embed reach.fish
	reach string
	//go:embed plugins.fish
	plugins string
	//go:embed update.fish
	update string
	//go:embed agent.fish
	agent string
	//go:embed guard.fish
	guard string
	//go:embed prompt.fish
	prompt string
)

// Shell is fish.
type Shell struct{}

// Name returns "fish".
func (Shell) Name() string { return "fish" }

// Quote returns one word of printable ASCII that stands for text.
func (Shell) Quote(text string) string { return quote(text) }

func quote(text string) string {
	const hex = "0123456789abcdef"
	quoted := append(make([]byte, 0, len(text)+2), '\'')
	open := true
	for _, c := range []byte(text) {
		// fish reads byte escapes only outside quotes, and joins adjacent ones into characters.
		if printable := ' ' <= c && c <= '~'; printable != open {
			quoted, open = append(quoted, '\''), printable
		}
		switch {
		case !open:
			quoted = append(quoted, '\\', 'X', hex[c>>4], hex[c&15])
		case c == '\'' || c == '\\':
			quoted = append(quoted, '\\', c)
		default:
			quoted = append(quoted, c)
		}
	}
	if open {
		quoted = append(quoted, '\'')
	}
	return string(quoted)
}

// Warning prints a message, once, if the shell is interactive.
func (Shell) Warning(message string) string {
	b := script.New(quote, 0)
	b.Add(func(b *script.Builder, _ string) { b.Text(message) }, warning)
	return b.String()
}

// Errand marks a shell as an agent's, and changes nothing else.
func (Shell) Errand() string { return "set -gx AGENT_DETECTED true\n" }

// Person renders a person's script.
func (Shell) Person(p *profile.Person) string {
	b := script.New(quote, 2<<10)
	values := func(b *script.Builder, name string) { b.PersonValue(p, name, ".fish") }
	b.Add(values, person)
	for _, v := range p.Restore {
		b.Code("set -gx ", v.Name, " ", quote(v.Value), "\n")
	}
	for _, name := range p.Unset {
		b.Code("set -e -g ", name, "\n")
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
	b.Code("true\n")
	return b.String()
}

// Agent renders an agent's script.
func (Shell) Agent(a *profile.Agent) string {
	var values script.Values
	values = func(b *script.Builder, name string) {
		switch name {
		case "SET_BASH_ENV":
			b.Add(values, reach)
		case "COMMAND":
			b.Text(outline(a.Command))
		case "HARMLESS_GIT":
			b.Texts(profile.HarmlessGit)
		case "DENIED_HEADS":
			for _, prefix := range a.Guard.Deny {
				b.Texts([]string{prefix[0], prefix[min(1, len(prefix)-1)]})
			}
		default:
			b.AgentValue(a, name)
		}
	}
	b := script.New(quote, 12<<10)
	b.Add(values, agent, guard)
	if a.PlainPrompt {
		b.Add(values, prompt)
	}
	b.Code("__agentsh_start\n")
	return b.String()
}

// outline keeps of a command what the script looks at, which is where it has
// an &. Its words may be secret.
func outline(command string) string {
	if command == "" {
		return ""
	}
	operators := strings.FieldsFunc(command, func(r rune) bool { return !strings.ContainsRune("&>|", r) })
	return "... " + strings.Join(operators, " ")
}
