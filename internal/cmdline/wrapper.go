package cmdline

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentsh/agentsh/internal/files"
)

// Some harnesses wrap the agent's command in a line of their own, which loads the state of an
// earlier shell, gives the command to eval, and saves the state again.

// evaluation is one text that eval has been given. Its commands are those from first up to end.
type evaluation struct {
	text       string
	first, end int
	whole      bool
	// word is where eval's last argument stands in the line.
	word *syntax.Word
}

func (w *walker) eval(text string, word *syntax.Word) {
	outer, wasWhole := w.evaluated, w.whole
	first := len(w.commands)
	w.whole = true
	w.text(text)
	w.evaluated = append(outer, evaluation{text, first, len(w.commands), w.whole, word})
	w.whole = w.whole && wasWhole
}

// AgentsCommands is Commands without those of a harness's wrapper, if the line surely is one.
func (l Line) AgentsCommands() (commands []Command, whole bool) {
	if l.EvaluatesArgument() {
		// The wrapper itself may be in a dialect that cannot be read.
		own := Line{Text: l.Args[0], Dir: l.Dir, Env: l.Env, takesDefaults: l.takesDefaults, trees: l.trees}
		return own.Commands()
	}
	w := l.walk()
	for _, e := range slices.Backward(w.evaluated) {
		if w.isPassed(e) || w.isOnlyWrapped(e) {
			return w.commands[e.first:e.end], e.whole
		}
	}
	return w.commands, w.whole
}

// ReplaysExports reports whether the line loads the exports of an earlier shell before the
// agent's command. word is the argument of eval that stands for that command, as it is written.
func (l Line) ReplaysExports() (word string, replays bool) {
	if !strings.Contains(l.Text, "eval") {
		return "", false
	}
	if word := l.evaluatedArgument(); word != "" {
		before, _, _ := strings.Cut(l.Text, "eval "+word)
		return word, mayLoadState(before)
	}
	if len(l.Args) == 0 && !l.ListsExports() {
		return "", false
	}
	w := l.walk()
	for _, e := range slices.Backward(w.evaluated) {
		isAgents := w.isPassed(e) || w.savesExportsAfter(e)
		if isAgents && slices.ContainsFunc(w.before(e), loadsState) {
			return w.source()[e.word.Pos().Offset():e.word.End().Offset()], true
		}
	}
	return "", false
}

// ListsExports reports whether the line may print all exports in a form that a shell can load.
func (l Line) ListsExports() bool { return listsExports(l.Text) }

func listsExports(text string) bool {
	return Line{Text: text}.Mentions("export -p", "typeset -xp", "typeset -px", "declare -xp", "declare -px")
}

// EvaluatesArgument reports whether the line gives its first argument to eval.
func (l Line) EvaluatesArgument() bool { return l.evaluatedArgument() != "" }

func (l Line) evaluatedArgument() string {
	for _, word := range []string{`"$1"`, `-- "$1"`, `"${1}"`, `$1`} {
		if len(l.Args) > 0 && strings.Contains(l.Text, "eval "+word) {
			return word
		}
	}
	return ""
}

// mayLoadState goes by words, since a wrapper may be in a dialect that cannot be read.
func mayLoadState(text string) bool {
	isLoader := func(word string) bool { return word == "eval" || word == "source" || word == "." }
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool {
		return strings.ContainsRune(" \t\n;&|({\\", r)
	}), isLoader)
}

// source is the text that the parser's positions count in.
func (w *walker) source() string { return strings.ToValidUTF8(w.line.Text, Unknown) }

// before leaves out the eval itself.
func (w *walker) before(e evaluation) []Command { return w.commands[:e.first-1] }

// isPassed: only a harness can give the shell arguments.
func (w *walker) isPassed(e evaluation) bool { return slices.Contains(w.line.Args, e.text) }

func (w *walker) savesExportsAfter(e evaluation) bool {
	return IsKnown(e.text) && listsExports(w.source()[e.word.End().Offset():])
}

// isOnlyWrapped reports whether all that stands around a literal command loads and saves a shell's
// state. An agent can type source, eval and pwd too, so anything else shows the whole line.
func (w *walker) isOnlyWrapped(e evaluation) bool {
	before, after := w.before(e), w.commands[e.end:]
	savesExports := w.savesExportsAfter(e)
	savesState := savesExports || slices.ContainsFunc(after, savesFolder)
	if !IsKnown(e.text) || !savesState || !slices.ContainsFunc(before, loadsState) {
		return false
	}
	for _, c := range slices.Concat(before, after) {
		switch {
		case savesExports && w.replacesStateFile(c):
		case !w.handlesState(c):
			return false
		case c.Output == "", w.isElsewhere(c.Output):
		case savesExports && c.Output == Unknown:
		default:
			return false
		}
	}
	return true
}

// stateCommands change or print nothing but the shell's own state.
var stateCommands = strings.Fields(`: [ alias break cd continue echo exit export false hash printf pwd return
	set setopt shopt test true umask unalias unset unsetopt`)

func (w *walker) handlesState(c Command) bool {
	c = withoutBuiltin(c)
	if file, isSourced := c.Sourced(); isSourced {
		return w.isElsewhere(file)
	}
	if c.Argv[0] == "eval" {
		// The commands of its text are judged on their own, if they could all be read.
		text := strings.Join(c.Args(), " ")
		isRead := func(e evaluation) bool { return e.text == text && e.whole }
		return IsKnown(text) && slices.ContainsFunc(w.evaluated, isRead)
	}
	return slices.Contains(stateCommands, c.Argv[0])
}

// replacesStateFile is true of the steps that put a temporary file in the place of one outside the agent's folder.
func (w *walker) replacesStateFile(c Command) bool {
	isProjects := func(word string) bool { return word != Unknown && !w.isElsewhere(word) }
	operands := Syntax{}.Parse(c.Args()).Operands
	switch {
	case c.Output != "", slices.ContainsFunc(operands, isProjects):
		return false
	case c.Argv[0] == "rm":
		return slices.Equal(c.Args(), []string{"-f", Unknown})
	}
	return c.Argv[0] == "mktemp" || c.Argv[0] == "mv"
}

// isElsewhere is true of a path that surely lies outside the folder that the agent works in.
func (w *walker) isElsewhere(path string) bool {
	return IsKnown(path) && filepath.IsAbs(path) && !files.Within(filepath.Clean(path), w.line.Dir)
}

func withoutBuiltin(c Command) Command {
	if len(c.Argv) > 1 && slices.Contains([]string{"builtin", "command"}, c.Argv[0]) {
		return c.With(c.Args()...)
	}
	return c
}

func loadsState(c Command) bool {
	c = withoutBuiltin(c)
	_, isSourced := c.Sourced()
	return isSourced || c.Argv[0] == "eval"
}

func savesFolder(c Command) bool { return withoutBuiltin(c).Argv[0] == "pwd" && c.Output != "" }
