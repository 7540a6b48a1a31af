package guard

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// rmSyntax leaves out Apple's -P, which overwrites a file first. Like any unknown option, it makes for a copy.
var rmSyntax = cmdline.Syntax{
	Flags: "dfiIrRv",
	Long:  "recursive dir force interactive preserve-root help version verbose",
}

func rm(g *Guard, c cmdline.Command) (e effect.Effect) {
	p := rmSyntax.Parse(c.Args())
	recursive := p.Has("r", "R", "recursive")
	if p.AsksForHelp() || g.ForScript && !recursive {
		return e
	}
	r := places.Resolver{Dir: c.Dir}
	for _, operand := range p.Operands {
		f := effect.File{Path: r.Named(operand), Alone: !recursive}
		name := filepath.Base(operand)
		switch {
		case f.Path == "":
			continue
		case name == "." || name == "..":
			f.Fate = effect.Aimed // rm itself refuses these, but they show what was meant
		case p.HasUnknown && !recursive && places.IsFolder(f.Path):
			f.Fate, f.Certainty, f.Alone = effect.Overwritten, effect.Guessed, false
		case p.HasUnknown:
			f.Fate, f.Certainty = effect.Overwritten, effect.Possible
		case !recursive && !p.Has("d", "dir") && places.IsFolder(f.Path):
			continue
		case mayAsk(p):
			f.Certainty = effect.Possible
		}
		e.Files = append(e.Files, f)
	}
	e.Add(lateOptionsAsFiles(c, p))
	return e
}

// mayAsk allows for the question about a file that is not writable, which rm asks only on a terminal.
func mayAsk(p cmdline.Parsed) bool {
	last := p.Last("f", "force", "i", "I", "interactive").Name
	return last != "f" && last != "force" && (last != "" || proc.IsTerminal(os.Stdin))
}

// lateOptionsAsFiles is Apple's reading, in which the options end at the first operand.
func lateOptionsAsFiles(c cmdline.Command, gnu cmdline.Parsed) (e effect.Effect) {
	apple := rmSyntax
	apple.InOrder = true
	for _, operand := range apple.Parse(c.Args()).Operands {
		if path := filepath.Join(c.Dir, operand); cmdline.IsOption(operand) && !slices.Contains(gnu.Operands, operand) && files.Exists(path) {
			e.Files = append(e.Files, effect.File{Path: path, Certainty: effect.Possible})
		}
	}
	return e
}
