// Package guard judges a command, after the shell has expanded it, by what it
// would destroy. It is a seat belt against accidents and no sandbox, and a
// false refusal is as much a fault as a miss.
//
// programs.go has the table of rules, and shim.go the links on PATH through
// which commands get here.
package guard

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/proc"
)

// Guard is a policy and the facts that it needs.
type Guard struct {
	config.Guard
	Dirs places.Dirs
	// ForScript is set for a command that a script or another program runs, and
	// not the agent itself. Only the system's and the user's own folders count then.
	ForScript bool
	// Env is the environment for the programs that the guard asks, such as git;
	// nil is this process's own.
	Env []string
}

// Refusal says what a command would lose, and what to run instead.
type Refusal struct {
	What string // the command, in short: its arguments may hold secrets
	Loss string
	// Command and Paths are for the log.
	Command string
	Paths   []string
	// Safer are commands that, run in turn, do what was meant and lose nothing.
	Safer [][]string
}

// call is one run of a program.
type call struct {
	*Guard
	dir     string // a real path
	program string
	args    []string
	depth   int
}

// maxNesting bounds sudo within sudo, and aliases that lead to aliases.
const maxNesting = 16

// then returns the call of a command that c runs in turn.
func (c call) then(dir string, argv []string) []call {
	if len(argv) == 0 || c.depth > maxNesting {
		return nil
	}
	return []call{{c.Guard, dir, proc.ProgramName(argv[0]), argv[1:], c.depth + 1}}
}

// Check returns nil if the command may run in the folder dir, a real path.
func (g *Guard) Check(dir string, argv []string) *Refusal {
	if !g.Enabled {
		return nil
	}
	return firstRefusal(call{Guard: g}.then(dir, argv))
}

func firstRefusal(calls []call) *Refusal {
	for _, c := range calls {
		if refusal := c.check(); refusal != nil {
			refusal.Command = cmp.Or(refusal.Command, c.short())
			return refusal
		}
	}
	return nil
}

func (c call) check() *Refusal {
	if refusal, decided := c.byLists(); decided {
		return refusal
	}
	row := find(c.program)
	if row.judge != nil {
		if refusal := row.judge(c); refusal != nil {
			return refusal
		}
	}
	if row.runs == nil {
		return nil
	}
	refusal := firstRefusal(row.runs(c))
	if refusal != nil {
		// Advice for the inner command alone would leave out the rest.
		refusal.Safer = nil
	}
	return refusal
}

// Message is the refusal as the agent reads it, but for what to ask of the user.
func (r *Refusal) Message() string {
	text := fmt.Sprintf("refused `%s`: %s. This command was not run.\n", names.Show(r.What), r.Loss)
	var lines []string
	for _, argv := range r.Safer {
		lines = append(lines, CommandLine(argv))
	}
	// A word that cannot be shown as it is cannot be copied either.
	if advice := strings.Join(lines, " && "); advice != "" && names.Show(advice) == advice {
		text += "Safer: " + advice + "\n"
	}
	return text
}

// CommandLine writes a command as one would type it.
func CommandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = word
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@+,") != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
