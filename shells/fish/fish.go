// Package fish is the shell fish, 3.4 and later.
package fish

import (
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed plugins.fish
	plugins string
	//go:embed agent.fish
	agent string
	//go:embed prompt.fish
	prompt string
)

// Shell is fish.
type Shell struct{}

func language() script.Language {
	return script.Language{Shell: "fish", Quote: quote, Plugins: ".fish"}
}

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

// AwaitEnd sets what __agentsh_end_line looks for.
func (Shell) AwaitEnd() string { return "set -g __agentsh_unended\n" }

// Exports renders changes to the environment.
func (Shell) Exports(c profile.Changes) (text string) {
	for _, name := range c.Unset {
		text += "set -e -g " + name + "\n"
	}
	for _, v := range c.Set {
		text += "set -gx " + v.Name + " " + quote(v.Value) + " 2>/dev/null\n"
	}
	return text + "true\n"
}

// Warning returns a script that prints a message.
func (Shell) Warning(message string, forAgent bool) string {
	return "if " + script.If(!forAgent, "status is-interactive && ") + "not set -q __agentsh_warned\n" +
		`printf '%s\n' ` + quote(message) + " >&2; set -g __agentsh_warned\nend\n"
}

// Person renders a person's script.
func (s Shell) Person(p *profile.Person) string {
	return "test \"$__agentsh_state\" != agent || __agentsh_undo\nset -g __agentsh_state person\n" + s.Exports(p.Env) +
		language().PersonValues(p).Render(script.If(!p.ReadsNoRC, plugins))
}

// Agent renders an agent's script.
func (s Shell) Agent(a *profile.Agent) string {
	v := language().AgentValues(a)
	v["WATCHED"] = `"$` + strings.Join(a.Watched, " $") + `"`
	v["HAS_PROMPT"] = script.Flag(!a.CommandOnly)
	return s.Exports(a.Env) + v.Render(agent, script.If(a.PlainPrompt, prompt), "set -g __agentsh_seen @WATCHED@\n__agentsh_start\n")
}

// StartupFiles lists config.fish, and a file of agentsh's own that comes before the others in conf.d.
func (Shell) StartupFiles(dirs places.Dirs) []script.File {
	dir := filepath.Join(filepath.Dir(dirs.Config), "fish")
	_, err := exec.LookPath("fish")
	unused := err != nil && !files.Exists(dir)
	return []script.File{
		{Path: filepath.Join(dir, "config.fish"), RC: true, Unused: unused, ReadsMark: true},
		{Path: filepath.Join(dir, "conf.d", "00-agentsh.fish"), TopOnly: true, Unused: unused, ReadsMark: true},
	}
}

// Reads lists the one file that the script can shield the agent from.
func (Shell) Reads(dirs places.Dirs) (folder string, paths []string) {
	folder = filepath.Join(filepath.Dir(dirs.Config), "fish")
	return folder, []string{filepath.Join(folder, "config.fish")}
}

// fish lets no function be called test or return, but one may be called source.
const block = `if test -f @HOOK@ -a -O @HOOK@
    builtin source @HOOK@ @AT@
end
if test -n "$__agentsh_skip_rc"; return; end
`

// Lines returns the forms of a block.
func (Shell) Lines(b script.Block) [][]string {
	return b.Lines(quote, block, strings.Replace(block, "builtin ", "", 1))
}

// Starts returns the ways in which agents start fish.
func (Shell) Starts(binary string) []script.Start {
	command := "builtin echo agentsh-''begin; " + quote(binary) + ` doctor --report; builtin echo "$__agentsh_dropped"; ` +
		"functions -q rm && functions rm | string match -e -- --description; builtin echo agentsh-''end"
	return []script.Start{{Name: "on a pty", Args: []string{"-i", "-c", command}}, {Name: "-c", Args: []string{"-c", command}}}
}

// Completion renders the completions.
func (Shell) Completion(commands []script.Command) string {
	var b strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&b, "complete -c agentsh -f -n __fish_use_subcommand -a %s -d %s\n", command.Name, quote(command.Help))
		within := "complete -c agentsh -n '__fish_seen_subcommand_from " + command.Name + "'"
		for _, flag := range command.Flags {
			takes := script.If(!flag.Switch, " -r")
			if flag.Choices != nil {
				takes = " -x -a " + quote(strings.Join(flag.Choices, " "))
			}
			fmt.Fprintf(&b, "%s -l %s%s -d %s\n", within, flag.Name, takes, quote(flag.Help))
		}
		for _, argument := range command.Arguments {
			if argument.IsMoment {
				fmt.Fprintf(&b, "%s -k -a '(command agentsh moments 2>/dev/null | string split \" \")'\n", within)
			}
			if argument.Choices != nil {
				fmt.Fprintf(&b, "%s -f -a %s\n", within, quote(strings.Join(argument.Choices, " ")))
			}
		}
	}
	return b.String()
}
