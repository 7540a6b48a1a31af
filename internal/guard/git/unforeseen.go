package git

import (
	"cmp"
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// anyFile is the effect of a command that may change any file. It asks for a checkpoint, and predicts nothing.
func (r *repo) anyFile() effect.Effect {
	if r.root() == "" {
		return effect.Effect{}
	}
	return effect.Effect{Unforeseen: []string{r.root()}}
}

// anyStaged is that of one which may change the index too. No checkpoint holds what is staged.
func (r *repo) anyStaged() effect.Effect { return r.staged(r.status()).AtMost(effect.Guessed) }

// anything is the effect of a command that is not understood.
func anything(r *repo, _ call) effect.Effect {
	e := r.anyFile()
	e.Add(r.anyStaged())
	return e
}

// merge serves for the commands that bring in other commits. They stop at what is staged, or
// commit it, unless they are told to give up or to run a command.
func merge(r *repo, c call) effect.Effect {
	options := cmdline.Syntax{Valued: "x", Long: "abort skip exec= autostash"}.Parse(c.words[1:])
	if options.Has("abort", "skip", "x", "exec") {
		return anything(r, c)
	}
	return r.anyFile()
}

// writesOutput is the effect of a harmless command that is told to write a file, which may lie anywhere.
func writesOutput(r *repo, c call) (e effect.Effect) {
	options := cmdline.Syntax{Valued: "o", Long: "output="}.Parse(c.words[1:])
	output := effect.File{Fate: effect.Overwritten, Certainty: effect.Guessed}
	for _, o := range options.Options {
		if slices.Contains([]string{"o", "output"}, o.Name) && o.Value != "" {
			path := places.Real(cmp.Or(r.folder(), r.git.Dir), o.Value)
			if !places.IsFolder(path) {
				e.Add(effect.Of(output, path))
			}
		}
	}
	return e
}
