package guard

import (
	"slices"

	"github.com/agentsh/agentsh/internal/undo"
)

// program is a row of the guard's table. Every function is optional.
type program struct {
	names []string
	// shim: the program is judged whenever an agent's shell starts it. The others
	// are met only behind another program, as in `sudo env rm`.
	shim bool
	// harmless tells by the arguments alone that the other functions would find
	// nothing. The shim then reads no configuration.
	harmless func(args []string) bool
	// judge refuses a call that would lose too much.
	judge func(call) *Refusal
	// loses says what the call is about to destroy, which is then kept for undo.
	loses func(call) undo.Loss
	// runs returns the commands that the program starts, which are judged too.
	runs func(call) []call
	// waits says how the program is kept from waiting for a person.
	waits func(args []string) Cure
}

// programs is the table. A new rule is a row here, its function, and its cases
// in testdata/commands.txt.
func programs() []program {
	return []program{
		{names: []string{"rm"}, shim: true, judge: rm, loses: rmLoses},
		{names: []string{"mv"}, shim: true, judge: mv, loses: transferLoses},
		{names: []string{"cp"}, shim: true, judge: cp, loses: transferLoses},
		{names: []string{"find"}, shim: true, harmless: deletesNothing, judge: findDeletes, loses: findLoses},
		{names: []string{"chmod", "chown"}, shim: true, harmless: notRecursive, judge: chmodOrChown},
		{names: []string{"git"}, shim: true, harmless: harmlessGit, judge: git, loses: gitLoses, runs: gitAlias},
		{names: []string{"sudo"}, shim: true, runs: sudo, waits: sudoNeverAsks},
		{names: []string{"env"}, runs: env},
		{names: []string{"timeout", "nice", "nohup"}, runs: launcher},
		{names: []string{"sh", "bash", "dash", "zsh"}, runs: shellCommand},
		{names: []string{"less", "more"}, shim: true, waits: pager},
	}
}

// find returns a program's row, or an empty one.
func find(name string) program {
	for _, row := range programs() {
		if slices.Contains(row.names, name) {
			return row
		}
	}
	return program{}
}

// Shimmed returns the programs of the table that get a shim if they are installed.
func Shimmed() (list []string) {
	for _, row := range programs() {
		if row.shim {
			list = append(list, row.names...)
		}
	}
	return list
}

// Harmless reports whether the table has nothing to say about a command.
func Harmless(name string, args []string) bool {
	row := find(name)
	if row.harmless != nil {
		return row.harmless(args)
	}
	return row.judge == nil && row.loses == nil && row.runs == nil && row.waits == nil
}
