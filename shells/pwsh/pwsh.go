// Package pwsh is PowerShell. Its scripts keep to the syntax of Windows PowerShell 5.1.
package pwsh

import (
	_ "embed"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed hook.ps1
	hook string
	//go:embed agent.ps1
	agent string
	//go:embed remove.ps1
	remove string
	//go:embed prompt.ps1
	prompt string
	//go:embed completion.ps1
	completion string
)

// Shell is PowerShell.
type Shell struct{}

func language() script.Language { return script.Language{Shell: "pwsh", Quote: quote} }

// Name returns "pwsh".
func (Shell) Name() string { return "pwsh" }

// Quote returns one word that stands for text. It is printable ASCII, since PowerShell
// takes typographic quotes for plain ones, and on Windows decodes by a code page.
// Its strings cannot hold bytes that are not UTF-8.
func (Shell) Quote(text string) string { return quote(text) }

func quote(text string) string {
	plain := func(r rune) bool { return ' ' <= r && r <= '~' }
	if !strings.ContainsFunc(text, func(r rune) bool { return !plain(r) }) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if r := rune(unit); plain(r) && !strings.ContainsRune("\"$`", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "$([char]%d)", unit)
		}
	}
	return `"` + b.String() + `"`
}

// AwaitEnd is what __agentsh_read looks for in the answer.
func (Shell) AwaitEnd() string { return "# agentsh-unended\n" }

// Exports renders changes to the environment.
func (Shell) Exports(c profile.Changes) (text string) {
	for _, name := range c.Unset {
		text += "$env:" + name + " = $null\n"
	}
	for _, v := range c.Set {
		text += "$env:" + v.Name + " = " + quote(v.Value) + "\n"
	}
	// Invoke-Expression refuses an empty script.
	return text + "\n"
}

// Warning returns a script that prints a message.
func (Shell) Warning(message string, _ bool) string {
	return "[Console]::Error.WriteLine(" + quote(message) + ")\n"
}

// Person renders a person's script.
func (s Shell) Person(p *profile.Person) string { return s.Exports(p.Env) }

// Agent renders an agent's script.
func (s Shell) Agent(a *profile.Agent) string {
	v := language().AgentValues(a)
	v["GUARD"] = script.Join([]string{"guard", "--agent=" + a.Name, "--config-dir=" + a.Dirs.Config, "--admit"}, " ", quote)
	plain := a.PlainPrompt && !a.CommandOnly
	v["PLAIN_PROMPT"] = script.Flag(plain)
	return s.Exports(a.Env) + v.Render(agent, remove, script.If(plain, prompt), "__agentsh_start\n")
}

// Hook renders the hook. It filters nothing, since the binary's time is a small part of PowerShell's start.
func (Shell) Hook(h *profile.Hook) string {
	v := language().HookValues(h)
	v["FLAGS"] = script.Join([]string{"--hook=" + h.Path, "--config-dir=" + h.ConfigDir}, " ", quote)
	return v.Render(hook)
}

// Starts returns the way in which agents start PowerShell with its profile.
func (Shell) Starts(binary string) []script.Start {
	command := "'agentsh-' + 'begin'; & " + quote(binary) + " doctor --report; ''; 'agentsh-' + 'end'"
	return []script.Start{{Name: "-Command", Args: []string{"-NoLogo", "-Command", command}}}
}

// Completion renders the completions.
func (Shell) Completion(commands []script.Command) string {
	var entries []string
	add := func(after string, words []string) {
		if len(words) > 0 {
			entries = append(entries, quote(after)+" = "+script.Join(words, ", ", quote))
		}
	}
	var all []string
	for _, command := range commands {
		all = append(all, command.Name)
		var words []string
		for _, flag := range command.Flags {
			words = append(words, "--"+flag.Name)
			add(command.Name+" --"+flag.Name, flag.Choices)
		}
		for _, argument := range command.Arguments {
			if words = append(words, argument.Choices...); argument.IsMoment {
				words = append(words, "+moments")
			}
		}
		add(command.Name, words)
	}
	add("", all)
	return script.Values{"WORDS": strings.Join(entries, "; ")}.Render(completion)
}
