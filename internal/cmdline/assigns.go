package cmdline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Assignments are the variables that a line may assign in its own shell.
type Assignments struct {
	// Words get one word, also by `read` or `for`. Lists get a list or an element, or are added to.
	Words, Lists []string
}

// Assignments looks into the line's functions and its `eval`, and not into another shell's line.
func (l Line) Assignments() (a Assignments) {
	a.inText(l, l.Text)
	commands, _ := l.Commands()
	for _, c := range commands {
		if c.Argv[0] == "builtin" && len(c.Argv) > 1 {
			c = c.With(c.Args()...)
		}
		switch c.Argv[0] {
		case "eval":
			a.inText(l, strings.Join(c.Args(), " "))
		case "read", "getopts":
			a.Words = append(a.Words, c.Args()...)
		case "printf":
			a.Words = append(a.Words, Syntax{Valued: "v", InOrder: true}.Parse(c.Args()).Last("v").Value)
		}
	}
	return a
}

func (a *Assignments) inText(l Line, text string) {
	statements, _ := l.parse(text)
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			a.inNode(node)
			return true
		})
	}
}

func (a *Assignments) inNode(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.WordIter:
		a.Words = append(a.Words, node.Name.Value)
	case *syntax.BinaryArithm:
		if name, isWord := node.X.(*syntax.Word); isWord && node.Op == syntax.Assgn {
			a.Words = append(a.Words, name.Lit())
		}
	case *syntax.Assign:
		switch {
		case node.Name == nil || node.Naked:
		case node.Append || node.Index != nil || node.Array != nil:
			a.Lists = append(a.Lists, node.Name.Value)
		default:
			a.Words = append(a.Words, node.Name.Value)
		}
	}
}

// SetsErrexit reports whether a command makes its shell exit at the next failure.
func (c Command) SetsErrexit() bool {
	namesOption := func(word string) bool { return strings.ReplaceAll(strings.ToLower(word), "_", "") == "errexit" }
	switch c.Argv[0] {
	case "set":
		options := c.Args()
		if end := slices.Index(options, "--"); end >= 0 {
			options = options[:end]
		}
		return slices.ContainsFunc(options, func(word string) bool {
			return namesOption(word) || strings.HasPrefix(word, "-") && strings.Contains(word, "e")
		})
	case "setopt", "shopt":
		return slices.ContainsFunc(c.Args(), namesOption)
	}
	return false
}
