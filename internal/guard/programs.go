package guard

import (
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/guard/git"
)

// program is a row of the guard's table. Each gets a shim if it is installed.
type program struct {
	name string
	// harmless, if not nil, tells by the arguments alone that there is no effect. The
	// shim then reads no configuration.
	harmless func(args []string) bool
	// effect is nil for a launcher that takes the shims off PATH, and so is judged by what it starts.
	effect func(*Guard, cmdline.Command) effect.Effect
	// what and verb word a refusal, as in: refused `rm -r`: it would delete ...
	what, verb string
}

// programs is the table. A new program is a row here, its function, and its cases in testdata/commands.txt.
func programs() []program {
	return []program{
		{name: "rm", effect: rm, verb: "delete"},
		{name: "mv", effect: mv, verb: "overwrite"},
		{name: "cp", effect: cp, verb: "overwrite"},
		{name: "find", harmless: deletesNothing, effect: find, what: "find -delete", verb: "delete"},
		{name: "chmod", harmless: notRecursive, effect: chmodOrChown},
		{name: "chown", harmless: notRecursive, effect: chmodOrChown},
		{name: "git", harmless: git.IsHarmless, effect: gitEffect, verb: "delete"},
		{name: "sudo"}, {name: "doas"}, {name: "run0"}, {name: "pkexec"},
	}
}

func gitEffect(g *Guard, c cmdline.Command) effect.Effect { return git.EffectOf(c, g.Env, g.ForScript) }

// programNamed returns a program's row, or an empty one.
func programNamed(name string) program {
	table := programs()
	if at := slices.IndexFunc(table, func(row program) bool { return row.name == name }); at >= 0 {
		return table[at]
	}
	return program{}
}

// Knows reports whether the table has a row for a program.
func Knows(name string) bool { return programNamed(name).name != "" }

// Programs returns the names in the table.
func Programs() (list []string) {
	for _, row := range programs() {
		list = append(list, row.name)
	}
	return list
}

// IsHarmless reports whether the table has nothing to say about a command.
func IsHarmless(c cmdline.Command) bool {
	row := programNamed(c.Program())
	return row.name == "" || row.harmless != nil && row.harmless(c.Args())
}
