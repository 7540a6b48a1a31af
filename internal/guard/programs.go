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
		{names: runners, harmless: alwaysHarmless, runs: runner},
		{names: []string{"less", "more", "patch"}, shim: true, waits: piped},
		{names: []string{"stty"}, shim: true, waits: setsTerminal},
		{names: []string{"corepack"}, shim: true, waits: corepack},
		{names: []string{"vi", "vim", "nvim", "view", "vimdiff"}, shim: true, waits: vi},
		{names: []string{"emacs"}, shim: true, waits: emacs},
		{names: []string{"nano", "pico", "micro", "hx", "joe", "mcedit"}, shim: true, waits: fullScreen(editInstead, "h", "V", "-version", "health", "grammar")},
		{names: []string{"watch"}, shim: true, waits: fullScreen("run the command once, or in a loop with sleep", "-h", "-v", "-g", "chgexit", "-q", "equexit")},
		{names: []string{"top"}, shim: true, waits: fullScreen("use `top -b -n 1` (on macOS, `top -l 1`) or `ps aux`", "b", "l", "batch-mode", "h", "V", "-v")},
		{names: []string{"htop", "btop"}, shim: true, waits: fullScreen("use `top -b -n 1` or `ps aux`", "h", "V", "v", "n", "max-iterations")},
		{names: []string{"lazygit", "gitui", "tig"}, shim: true, waits: fullScreen("use git itself", "h", "v", "V")},
		{names: []string{"ncdu"}, shim: true, waits: fullScreen("use `du -sh *`", "h", "v", "V", "o", "O")},
		{names: []string{"ranger", "mc", "nnn"}, shim: true, waits: fullScreen("use ls and find", "h", "V")},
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

// NamesItself is true of the table's plain tools, which use argv[0] only in their messages.
func NamesItself(name string) bool {
	return find(name).shim && (find(name).judge != nil || find(name).runs != nil)
}
