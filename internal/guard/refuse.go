package guard

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/guard/git"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Refusal says what a command would lose, and what to run instead.
type Refusal struct {
	effect.Harm
	// Command is the program and its subcommand, for the log.
	Command string
	// Public are the words of the command that a rule spells out, and that so are no secret.
	Public []string
}

// Message is the refusal as the agent reads it, but for what to ask of the user.
func (r *Refusal) Message() string {
	text := fmt.Sprintf("refused `%s`: %s. This command was not run.\n", names.Show(r.What), r.Loss)
	var lines []string
	for _, argv := range r.Safer {
		lines = append(lines, cmdline.Quote(argv))
	}
	// A word that cannot be shown as it is cannot be copied either.
	if advice := strings.Join(lines, " && "); advice != "" && names.Show(advice) == advice {
		text += "Safer: " + advice + "\n"
	}
	return text
}

// MayBeRefused is false if the guard is off, or the user's allow list has the command.
func (k *Case) MayBeRefused() bool { return k.guard.Enabled && !k.parts[0].allowed }

// Refusal returns nil if the command may run.
func (k *Case) Refusal() *Refusal {
	if !k.guard.Enabled {
		return nil
	}
	for _, p := range k.parts {
		if refusal := k.guard.refusalOf(p); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (g *Guard) refusalOf(p part) *Refusal {
	if p.allowed {
		return nil
	}
	if refusal := g.byRules(p); refusal != nil || p.forPacksOnly {
		return refusal
	}
	e := p.effect()
	harm := cmp.Or(g.toBranches(p), g.toPlaces(p.Command, e.Files), e.Harm)
	if harm == nil {
		return nil
	}
	refusal := &Refusal{Harm: *harm, Command: e.Command}
	if p.nested {
		// Advice for the inner command alone would leave out the rest.
		refusal.Safer = nil
	}
	return refusal
}

func (g *Guard) byRules(p part) *Refusal {
	if g.ForScript || p.limit == effect.Guessed {
		return nil
	}
	denial := g.denialOf(p)
	if denial == nil {
		return nil
	}
	command := Short(p.Command)
	if p.Program() != "git" && denial.Subcommand != "" {
		command += " " + denial.Subcommand
	}
	return &Refusal{Harm: effect.Harm{What: strings.Join(denial.Words, " "), Loss: denial.Reason}, Command: command, Public: denial.Words}
}

func (g *Guard) denialOf(p part) *policy.Denial {
	if !p.forPacksOnly {
		if denial := g.Denies(p.Command); denial != nil {
			return denial
		}
	}
	return g.SureLoss(p.Command, p.setting)
}

func (g *Guard) toBranches(p part) *effect.Harm {
	if g.ForScript || p.limit == effect.Guessed || Short(p.Command) != "git push" {
		return nil
	}
	return git.HarmToBranches(p.Command, g.Env, g.ProtectedBranches(p.Command))
}

// target is a file of an effect that a refusal may be about.
type target struct {
	effect.File
	isTree bool // a folder that goes with all that it holds
}

func targetsAmong(lost []effect.File) (targets []target) {
	for _, f := range lost {
		// git overwrites files with what it has, and has rules of its own for that.
		if f.Certainty == effect.Guessed || f.IsWork {
			continue
		}
		// A folder that goes alone is empty by then.
		if isFolder := places.IsFolder(f.Path); !isFolder || !f.Alone {
			targets = append(targets, target{f, isFolder})
		}
	}
	return targets
}

// toPlaces returns the harm that losing the files would do to a precious place, or nil.
func (g *Guard) toPlaces(c cmdline.Command, lost []effect.File) *effect.Harm {
	targets := targetsAmong(lost)
	if len(targets) == 0 {
		return nil
	}
	precious := g.precious(c.Dir, targets)
	// This asks git, so it waits until a target turns out to take the repository.
	canSpare := sync.OnceValue(func() bool { return g.canSpareRepository(c.Dir, targets) })
	for _, t := range targets {
		place, exact := precious.LostWith(t.Path)
		if isOfRepository(place) && canSpare() {
			place, exact = precious.Without(places.Repository, places.History).LostWith(t.Path)
		}
		if place.Path == "" || !files.Exists(t.Path) {
			continue
		}
		lost := place.String()
		if !exact {
			lost = names.Show(t.Path) + ", and with it " + lost
		}
		what, verb := wordsFor(c, t)
		return &effect.Harm{What: what, Loss: "it would " + verb + " " + lost, Paths: []string{t.Path}}
	}
	if c.Program() != "rm" {
		return nil
	}
	return g.byEmptying(precious, targets, canSpare)
}

func wordsFor(c cmdline.Command, t target) (what, verb string) {
	row := programNamed(c.Program())
	switch {
	case t.Fate == effect.Moved:
		return row.name, "move away"
	case row.name == "rm" && !t.Alone:
		return "rm -r", row.verb
	}
	return cmp.Or(row.what, Short(c)), row.verb
}

// precious lists the places that count for these targets. Only `protect` covers single files.
func (g *Guard) precious(dir string, targets []target) *places.Set {
	var paths []string
	for _, t := range targets {
		paths = append(paths, t.Path)
	}
	set := &places.Set{}
	// `rm -r link` and `mv .git x` can take a place away too, where that is a link or a file.
	takesTrees := slices.ContainsFunc(targets, func(t target) bool {
		return t.isTree || !t.Alone && t.Fate != effect.Replaced && t.Fate != effect.Overwritten
	})
	if takesTrees {
		set.AddStandard(g.Dirs, paths)
	}
	if g.ForScript {
		return set
	}
	set.Add(places.Protected, g.Protected(dir, paths)...)
	if takesTrees && g.Dirs.State != "" {
		set.Add(places.Store, filepath.Join(g.Dirs.State, "undo"), filepath.Join(g.Dirs.State, "checkpoints"))
	}
	if takesTrees {
		set.AddRepository(dir)
	}
	return set
}

// byEmptying finds the harm in deleting every visible entry, two or more, of a place.
func (g *Guard) byEmptying(precious *places.Set, targets []target, canSpareRepository func() bool) *effect.Harm {
	siblings := map[string]map[string]bool{}
	for _, t := range targets {
		if parent := filepath.Dir(t.Path); !t.Alone {
			if siblings[parent] == nil {
				siblings[parent] = map[string]bool{}
			}
			siblings[parent][filepath.Base(t.Path)] = true
		}
	}
	for _, parent := range slices.Sorted(maps.Keys(siblings)) {
		if places.MayBeEmptied(parent) || !places.NamesEveryVisibleEntry(parent, siblings[parent]) {
			continue
		}
		switch place, exact := precious.LostWith(parent); {
		case !exact:
		case place.Kind == places.History && canSpareRepository():
		case place.Kind != places.Repository:
			return &effect.Harm{What: "rm -r", Loss: "it would delete everything in " + place.String()}
		default:
			// What is committed can be checked out again.
			if harm := git.HarmOfDeleting(parent, siblings[parent], g.Env); harm != nil {
				return harm
			}
		}
	}
	return nil
}
