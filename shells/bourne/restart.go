package bourne

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

// CommandOf returns the text that a shell was given with -c, if all of its arguments are known.
func CommandOf(p *proc.Process) (text string, isKnown bool) {
	const longestRead = 30 << 10 // of a process's arguments
	operands, isText := operandsOf(p)
	if !isText || len(operands) == 0 || p.Exe == "" || len(strings.Join(p.Args, " ")) > longestRead {
		return "", false
	}
	return operands[0], true
}

func operandsOf(p *proc.Process) (operands []string, isText bool) {
	return cmdline.Command{Argv: append([]string{"sh"}, p.Args[min(1, len(p.Args)):]...)}.ShellOperands()
}

// Restart returns a script that replaces such a shell with one that has another text.
func (d Dialect) Restart(p *proc.Process, text string) string {
	operands, _ := operandsOf(p)
	args := slices.Clone(p.Args)
	args[len(args)-len(operands)] = text
	return `\builtin exec -a ` + Quote(args[0]) + " " + Quote(p.Exe) + " " + d.Words(args[1:]) + "\n"
}
