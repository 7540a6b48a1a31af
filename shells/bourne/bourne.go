// Package bourne holds the scripts and the quoting that bash and zsh share.
package bourne

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed hook.sh
	hook string
	//go:embed core.sh
	core string
	//go:embed note.sh
	note string
	//go:embed plugins.sh
	plugins string
	//go:embed agent.sh
	agent string
	//go:embed judged.sh
	judged string
	//go:embed snapshot.sh
	snapshot string
	//go:embed replay.sh
	replay string
	//go:embed record.sh
	record string
	//go:embed input.sh
	input string
	//go:embed startup.sh
	startup string
	//go:embed norc.sh
	noRC string
)

// These regular expressions match the variables that stay out of a snapshot: those that may
// hold a secret, and those that mean something to the shell itself.
const (
	secretNames = `TOKEN|[Tt]oken|SECRET|[Ss]ecret|PASS|[Pp]ass|PW|[Pp]w|CREDENTIAL|[Cc]redential|(KEY|[Kk]ey|AUTH|[Aa]uth)(_|$)`
	shellsNames = `^(BASH.*|COMP.*|HIST.*|PS[0-9]|PROMPT.*|OPT.*|REPLY|reply|FUNCNAME|PIPESTATUS|IFS|CDPATH|GLOBIGNORE|TMOUT|POSIXLY_CORRECT|` +
		`LINES|COLUMNS|LINENO|S?RANDOM|SECONDS|EPOCH.*|E?UID|PPID|GROUPS|SHELLOPTS|DIRSTACK|_|(pre|chpwd|periodic|zsh).*_functions)$`
)

// Quote returns printable ASCII that no locale, option or alias can misread.
func Quote(text string) string {
	if script.IsPlain(text) {
		return "'" + text + "'"
	}
	quoted := []byte("$'")
	for i, c := range []byte(text) {
		if script.IsPlain(text[i : i+1]) {
			quoted = append(quoted, c)
		} else {
			quoted = fmt.Appendf(quoted, `\x%02x`, c)
		}
	}
	return string(append(quoted, '\''))
}

// Unexpanded escapes a path for BASH_ENV or ENV, which a shell expands as if it stood between double quotes.
func Unexpanded(path string) string {
	if !strings.ContainsAny(path, "\\$`\"") {
		return path
	}
	return strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`", `"`, `\"`).Replace(path)
}

// Base implements the parts of a shell that do not depend on which one it is.
type Base struct{}

// Quote is the function of the same name.
func (Base) Quote(text string) string { return Quote(text) }

// Warning returns a script that prints a message.
func (Base) Warning(message string, forAgent bool) string {
	return "if [[ " + script.If(!forAgent, "$- == *i* && ") + "-z ${__agentsh_warned-} ]]; then\n" +
		`\builtin printf '%s\n' ` + Quote(message) + " >&2; \\builtin : $((__agentsh_warned = 1))\nfi\n"
}

// Dialect is what one of the two shells adds.
type Dialect struct {
	script.Language
	// Declare comes before a script's first assignment.
	Declare string
	// Try wraps a command that a read-only variable can make fail.
	Try func(command string) string
}

// NewDialect returns the dialect of the shell with that name.
func NewDialect(name, declare string, try func(string) string) Dialect {
	return Dialect{script.Language{Shell: name, Quote: Quote, Plugins: ".sh"}, declare, try}
}

// Exports returns a script that makes the changes. Like all that runs under the
// user's aliases and functions, it calls \builtin.
func (d Dialect) Exports(c profile.Changes) (text string) {
	if len(c.Unset) > 0 {
		text = d.Try(`\builtin unset -v ` + d.Words(c.Unset))
	}
	if len(c.Set) > 0 {
		text += d.Try(`\builtin export ` + script.Join(c.Set, " ", func(v envvar.Variable) string { return Quote(v.Name + "=" + v.Value) }))
	}
	return text
}

// keepingStatus ends a script with the $? that it began with, unless `set -e` would then end the shell.
func (d Dialect) keepingStatus(parts ...string) string {
	return strings.Join(slices.Concat([]string{d.Declare + "__agentsh_status=$?\n"}, parts, []string{returnStatus}), "")
}

const returnStatus = `function __agentsh_return {
\builtin unset -f __agentsh_return
\builtin unset -v __agentsh_status
[[ $- == *e* ]] || \builtin return "$1"
}
__agentsh_return "${__agentsh_status:-0}"
`

// Person renders a person's script. The pid keeps the state from passing to a child under `set -a`.
func (d Dialect) Person(p *profile.Person) string {
	return d.keepingStatus(`[[ ${__agentsh_state-} != "agent $$" ]] || __agentsh_undo` + "\n" + d.Declare + `__agentsh_state="person $$"` + "\n" +
		d.Exports(p.Env) + `\builtin export AGENT_DETECTED=false` + "\n" + d.pluginValues(d.PersonValues(p), false).Render(script.If(!p.ReadsNoRC, plugins)))
}

func (d Dialect) pluginValues(v script.Values, inHook bool) script.Values {
	v["DECLARE"], v["AT"] = d.Declare, "''"
	if inHook {
		v["AT"] = "${1-}"
	}
	return v
}

// AgentValues adds the values that bash and zsh share.
func (d Dialect) AgentValues(a *profile.Agent) script.Values {
	v := d.Language.AgentValues(a)
	v["DECLARE"], v["DECLARE_PLAIN"] = d.Declare, strings.TrimPrefix(d.Declare, `\`)
	v["SECRET_NAMES"] = Quote(secretNames)
	v["SHELLS_NAMES"] = Quote(shellsNames)
	v["WATCHED"] = `"${` + strings.Join(a.Watched, "-} ${") + `-}"`
	if a.Replay != nil {
		v["OWN_VARIABLES"] = Quote(d.Exports(a.Replay.Own))
		v["EVALUATION"] = Quote(startOf(a.Replay.Word))
	}
	return v
}

// startOf returns as much of a word as a trap surely sees the way it was written.
func startOf(word string) string {
	const most = 40
	line, _, _ := strings.Cut(word, "\n")
	return line[:min(most, len(line))]
}

// Parts are a shell's own shares of an agent's script. A shell parses all that it is
// given, so each part goes only to one that may call it.
type Parts struct {
	Core, Always, Input, Startup, Record, Prompt string
}

// Agent renders an agent's script.
func (d Dialect) Agent(a *profile.Agent, v script.Values, frame Frame, own Parts, readsRC bool) string {
	var sources []string
	add := func(isWanted bool, parts ...string) {
		if isWanted {
			sources = append(sources, parts...)
		}
	}
	add(true, core, own.Core, agent, own.Always)
	add(readsRC || a.OnTerminal, input, own.Input)
	if a.Replay != nil {
		add(true, replay)
	} else {
		add(readsRC || a.ReplaysSnapshot, snapshot)
	}
	add(a.Arrival.Returns, arrival)
	add(len(a.Judged) > 0 || a.ReplaysSnapshot, judged)
	add(readsRC, startup, own.Startup)
	add(!readsRC, noRC)
	add(readsRC && a.TakesSnapshot, record, own.Record)
	add(a.PlainPrompt, own.Prompt)
	parts := []string{d.Exports(a.Env), script.If(a.Arrival.Returns, d.Declare+`__agentsh_folder="$PWD"`+"\n")}
	parts = append(parts, frame(v.Render(sources...))...)
	if a.ReadsNoRC {
		return strings.Join(parts, "")
	}
	return d.keepingStatus(parts...)
}

// Frame returns the parts of a script that defines these functions, and starts.
type Frame func(functions string) []string

// Bare renders the script of an agent's shell that has nothing to mend. own are the shell's shares of it.
func (d Dialect) Bare(a *profile.Agent, v script.Values, own string) string {
	return d.Exports(a.Env) + v.Render(core, own)
}

// Input renders the answer to a shell that has asked about a line.
func (Base) Input(in profile.Input) string {
	assignment := func(v envvar.Variable) string { return " " + Quote(v.Name+"="+v.Value) }
	return script.If(in.Closed, "__agentsh_withhold_input"+script.Join(in.Variables, "", assignment)+"\n")
}

// AwaitEnd sets what __agentsh_end_line looks for.
func (Base) AwaitEnd() string { return "__agentsh_unended=yes\n" }

// Starts returns the ways in which agents start a shell whose rc file is the word rc.
func Starts(binary, rc string) []script.Start {
	// The quotes keep an echo of the command from looking like its output.
	command := `\builtin echo agentsh-''begin; ` + Quote(binary) + ` doctor --report; \builtin echo "${__agentsh_dropped-}"; ` +
		`\builtin alias rm 2>/dev/null; \builtin echo agentsh-''end`
	return []script.Start{
		{Name: "on a pty", Args: []string{"-i", "-c", command}},
		{Name: "-c", Args: []string{"-c", command}},
		{Name: "snapshot", Args: []string{"-l", "-c", `[[ ! -r ` + rc + ` ]] || \builtin source ` + rc + "; " + command}},
	}
}
