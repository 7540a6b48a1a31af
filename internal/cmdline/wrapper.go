package cmdline

import (
	"slices"
	"strings"
)

// Some harnesses wrap the agent's command in a line of their own, which loads the state of an
// earlier shell, gives the command to eval, and saves the state again.

// evaluation is one text that eval has been given. Its commands are those from first up to end.
type evaluation struct {
	text       string
	first, end int
	whole      bool
}

func (w *walker) eval(text string) {
	outer, wasWhole := w.evaluated, w.whole
	first := len(w.commands)
	w.whole = true
	w.text(text)
	w.evaluated = append(outer, evaluation{text, first, len(w.commands), w.whole})
	w.whole = w.whole && wasWhole
}

// AgentsCommands is Commands without those of a harness's wrapper, if the line is one.
func (l Line) AgentsCommands() (commands []Command, whole bool) {
	if l.EvaluatesArgument() {
		// The wrapper itself may be in a dialect that cannot be read.
		return Line{Text: l.Args[0], Dir: l.Dir, Env: l.Env}.Commands()
	}
	w := l.walk()
	for _, e := range slices.Backward(w.evaluated) {
		isPassed := slices.Contains(l.Args, e.text)
		isBetweenStates := slices.ContainsFunc(w.commands[:e.first], loadsState) && slices.ContainsFunc(w.commands[e.end:], savesFolder)
		if isPassed || isBetweenStates {
			return w.commands[e.first:e.end], e.whole
		}
	}
	return w.commands, w.whole
}

// EvaluatesArgument reports whether the line gives its first argument to eval.
func (l Line) EvaluatesArgument() bool {
	isEvaluated := func(word string) bool { return strings.Contains(l.Text, "eval "+word) }
	return len(l.Args) > 0 && slices.ContainsFunc([]string{`"$1"`, `-- "$1"`, `"${1}"`, `$1`}, isEvaluated)
}

func loadsState(c Command) bool {
	_, isSourced := c.Sourced()
	return isSourced
}

func savesFolder(c Command) bool { return Innermost(c).Argv[0] == "pwd" && c.Output != "" }
