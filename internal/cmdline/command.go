// Package cmdline reads commands: a shell's lines, the options of a program, and
// the command that a launcher such as sudo starts. It runs nothing.
package cmdline

import (
	"path"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// Unknown stands in a word for what only running the line would tell, such as $(date).
const Unknown = "\uFFFC"

// IsKnown reports whether a word is all that the shell would make of it.
func IsKnown(word string) bool { return !strings.Contains(word, Unknown) }

// Command is one run of a program.
type Command struct {
	// Dir is its working folder, or empty if that is not known.
	Dir  string
	Argv []string
	// Assigned are the NAME=value of its line that may reach it: those before its name, and those that stand alone.
	Assigned []string
	// HasInput: a pipe or a redirection gives it a stdin of its own.
	HasInput bool
	// Output is the file that a redirection sends its output to, or empty.
	Output string
	// Appends: that redirection adds to the file.
	Appends bool
	// Redirections are all the files that are opened for it to write, those of the statements around it too.
	Redirections []Write
	// InOpenJob: it is part of a background job that keeps the shell's stdout or stderr open.
	InOpenJob bool
	// InSubshell: it runs in a copy of the shell, and leaves the shell itself as it is.
	InSubshell bool
}

// Program returns the program's name, without a folder.
func (c Command) Program() string { return proc.ProgramName(c.Argv[0]) }

// Args returns the words after the program.
func (c Command) Args() []string { return c.Argv[1:] }

// With returns another command in the same circumstances.
func (c Command) With(argv ...string) Command {
	c.Argv = argv
	return c
}

// Sourced returns the file of a `source` or a `.`.
func (c Command) Sourced() (path string, isSourced bool) {
	if len(c.Argv) < 2 || !slices.Contains([]string{"source", ".", `\.`}, c.Argv[0]) {
		return "", false
	}
	return c.Argv[1], true
}

var (
	shells      = []string{"sh", "bash", "dash", "zsh", "ksh", "mksh", "ash"}
	shellSyntax = Syntax{Valued: "oO", Long: "rcfile= init-file= emulate=", InOrder: true}
)

// IsShell reports whether a program reads the language that Line does.
func IsShell(program string) bool { return slices.Contains(shells, path.Base(program)) }

// ShellOperands returns what a shell is given: the text after -c or else a script, and
// then the arguments for that.
func (c Command) ShellOperands() (operands []string, isText bool) {
	p := shellSyntax.Parse(c.Args())
	return p.Operands, p.Has("c")
}

// Quote writes a command as one would type it.
func Quote(argv []string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@+,"
	words := slices.Clone(argv)
	for i, word := range argv {
		if word == "" || strings.Trim(word, plain) != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
