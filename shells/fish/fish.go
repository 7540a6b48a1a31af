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

func words(items []string) string { return script.Join(quote, items, " ") }

// Warning prints a message, once, if the shell is interactive.
func (Shell) Warning(message string) string {
	var b script.Builder
	b.Add(func(string) string { return quote(message) }, warning)
	return b.String()
}

// Errand marks a shell as an agent's, and changes nothing else.
func (Shell) Errand() string { return "set -gx AGENT_DETECTED true\n" }

func personValues(p *profile.Person) script.Values {
	return func(name string) string { return script.PersonValue(p, name, ".fish", quote) }
}

// Person renders a person's script.
func (Shell) Person(p *profile.Person) string {
	var b script.Builder
	values := personValues(p)
	b.Add(values, person)
	for _, v := range p.Restore {
		b.Line("set -gx ", v.Name, " ", quote(v.Value))
	}
	for _, name := range p.Unset {
		b.Line("set -e -g ", name)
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
	b.Line("true")
	return b.String()
}

// Agent renders an agent's script.
func (Shell) Agent(a *profile.Agent) string {
	values := func(name string) string {
		if value, common := script.AgentValue(a, name, quote); common {
			return value
		}
		switch name {
		case "PROMPT":
			return quote(a.Prompt)
		case "COMMAND":
			return quote(outline(a.Command))
		case "DENIED_HEADS":
			var heads []string
			for _, prefix := range a.Guard.Deny {
				heads = append(heads, prefix[0], prefix[min(1, len(prefix)-1)])
			}
			return words(heads)
		}
		return script.InstallValue(&a.Install, name, quote)
	}
	var b script.Builder
	b.Grow(12 << 10)
	b.Line("function __agentsh_reach")
	b.Add(values, reach)
	b.Line("end")
	b.Add(values, agent, guard)
	if a.PlainPrompt {
		b.Add(values, prompt)
	}
	b.Line("__agentsh_start")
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
