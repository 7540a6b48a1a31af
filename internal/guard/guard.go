// Package guard works out what a command would destroy, after the shell has expanded
// it, and refuses the worst. It is a seat belt against accidents and no sandbox, and a
// false refusal is as much a fault as a miss.
//
// programs.go has the table of programs. Where a command is not understood, its effect
// holds more, as guesses: those are kept for undo, and never refused. For git, it asks for a checkpoint.
package guard

import (
	"os"
	"slices"
	"sync"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/guard/git"
	"github.com/agentsh/agentsh/internal/guard/policy"
)

// Guard judges the commands of one caller.
type Guard struct {
	*policy.Policy
	// ForScript is set for a command that a script or another program runs, and not the agent
	// itself. Only recursive deletions count then, and only the system's and the user's own folders.
	ForScript bool
}

// Case is a command, with all the commands that it runs in turn.
type Case struct {
	guard *Guard
	parts []part
}

// part is one of those commands.
type part struct {
	cmdline.Command
	// limit is the most that can be said of it: a line may not get this far.
	limit effect.Certainty
	// allowed: the user's allow list has it, or a command that it runs in.
	allowed bool
	// nested: another command runs it.
	nested bool
	// setting is what the commands around it say about the data that it works on.
	setting policy.Setting
	// forPacksOnly: a container or an interpreter runs it, and only the built-in packs look into those.
	forPacksOnly bool
	effect       func() effect.Effect
}

// Examine returns the case of a command, whose folder is a real path. It runs nothing but questions.
func (g *Guard) Examine(c cmdline.Command) *Case {
	k := &Case{guard: g}
	k.add(part{Command: c}, cmdline.MaxNesting)
	return k
}

func (k *Case) add(p part, depth int) {
	const mostParts = 1000
	if depth == 0 || len(k.parts) == mostParts {
		return
	}
	p.allowed = p.allowed || k.guard.Allows(p.Command)
	p.effect = sync.OnceValue(func() effect.Effect {
		if p.forPacksOnly {
			return effect.Effect{}
		}
		return k.guard.effectOf(p.Command).AtMost(p.limit)
	})
	k.parts = append(k.parts, p)
	for _, inner := range k.guard.startedBy(p) {
		inner.limit, inner.allowed, inner.nested = max(inner.limit, p.limit), p.allowed, true
		inner.forPacksOnly = inner.forPacksOnly || p.forPacksOnly
		inner.setting = p.setting.Inside(p.Command, inner.Command)
		k.add(inner, depth-1)
	}
}

// MayMeetBuiltinRule tells, without reading a file, whether a command that the table does not
// know may be refused although nobody has written a rule for it.
func MayMeetBuiltinRule(c cmdline.Command) bool {
	if Knows(c.Program()) {
		return false
	}
	parts := (&Guard{Policy: &policy.Policy{}}).Examine(c).parts
	return slices.ContainsFunc(parts, func(p part) bool {
		isInTable := !p.forPacksOnly && !IsHarmless(p.Command)
		return isInTable || policy.MayBeInBuiltinPack(p.Command)
	})
}

// Effect returns all that the command destroys.
func (k *Case) Effect() (total effect.Effect) {
	for _, p := range k.parts {
		total.Add(p.effect())
	}
	return total
}

func (g *Guard) effectOf(c cmdline.Command) effect.Effect {
	row := programNamed(c.Program())
	if row.effect == nil {
		return effect.Effect{}
	}
	e := row.effect(g, c)
	e.Command = Short(c)
	return e
}

// Short names a command without any argument that could be a secret.
func Short(c cmdline.Command) string {
	if c.Program() == "git" {
		return git.Short(c.Args())
	}
	return c.Program()
}

// startedBy returns the commands that a part runs.
func (g *Guard) startedBy(p part) []part {
	if launched, found := cmdline.Launched(p.Command); found {
		return append([]part{{Command: launched}}, guessBehind(launched)...)
	}
	if line, found := cmdline.LineOf(p.Command); found {
		return g.partsOf(line)
	}
	if inner, onPath, found := cmdline.RunBy(p.Command); found && (onPath || !Knows(inner.Program())) {
		return []part{{Command: inner}}
	}
	if inner, found := cmdline.InContainer(p.Command); found {
		return []part{{Command: inner, forPacksOnly: true}}
	}
	if inner, found := cmdline.Interpreted(p.Command); found {
		return []part{{Command: inner, forPacksOnly: true}}
	}
	if p.Program() != "git" || g.ForScript || p.forPacksOnly {
		return nil
	}
	switch alias := git.AliasOf(p.Command, g.Env); {
	case alias.Argv != nil:
		return []part{{Command: p.With(alias.Argv...)}}
	case alias.Line.Text != "":
		return g.partsOf(alias.Line)
	}
	return nil
}

// guessBehind serves behind sudo, which takes the shims off PATH. An unknown program
// there may be one more launcher, so its arguments are searched for a command.
func guessBehind(c cmdline.Command) []part {
	if name := c.Program(); Knows(name) || cmdline.IsLauncher(name) || cmdline.IsShell(name) {
		return nil
	}
	at := slices.IndexFunc(c.Argv, func(word string) bool { return Knows(proc.ProgramName(word)) || cmdline.IsShell(word) })
	if at < 0 {
		return nil
	}
	return []part{{Command: c.With(c.Argv[at:]...), limit: effect.Guessed}}
}

func (g *Guard) partsOf(line cmdline.Line) (parts []part) {
	line.Env, line.Globs = os.LookupEnv, true
	if g.Env != nil {
		line.Env = proc.EnvOf(g.Env...)
	}
	commands, _ := line.Commands()
	limit := effect.Possible
	for _, c := range commands {
		parts = append(parts, part{Command: c, limit: limit})
		// After this, the present state says little about what the rest would lose.
		if c.Program() == "git" && git.SavesWork(c.Args()) {
			limit = effect.Guessed
		}
	}
	return parts
}
