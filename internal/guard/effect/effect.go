// Package effect is what a command is about to destroy. The guard works it out once.
// Refusing and keeping both read that value, so they cannot disagree.
package effect

import (
	"cmp"
	"slices"
)

// Effect is what one command, or a line of them, destroys.
type Effect struct {
	// Command is the program and its subcommand, with no word that could be a secret.
	Command string
	Files   []File
	Git     []Repository
	// Unforeseen are the work trees in which it may change any file. A checkpoint covers those.
	Unforeseen []string
	// Harm, if not nil, is a loss that is refused wherever it happens.
	Harm *Harm
	// Err, if not nil, is why there may be more.
	Err error
}

// Fate is what happens to a file.
type Fate int

const (
	// Deleted: the name goes and the content stays as it is, so a hard link would keep it.
	Deleted Fate = iota
	// Replaced is Deleted, with another file taking the name.
	Replaced
	// Overwritten: the content may be written over, so only a copy keeps it.
	Overwritten
	// Moved: it is taken from its place, and nothing is lost.
	Moved
	// Aimed: the command is aimed at it, which may get it refused. What is really lost is listed apart.
	Aimed
)

// Loses reports whether there is anything to keep.
func (f Fate) Loses() bool { return f != Moved && f != Aimed }

// Certainty says how sure it is that a file meets its fate.
type Certainty int

const (
	// Sure: it does.
	Sure Certainty = iota
	// Possible: the command names it, but may ask first, fail, or mean it only on another system.
	Possible
	// Guessed: the command is not understood. A guess is kept, and never refused.
	Guessed
)

// File is a file, a link or a folder.
type File struct {
	Path      string // a real path, but for its last element
	Fate      Fate
	Certainty Certainty
	// Alone: of a folder, only the folder itself goes.
	Alone bool
	// Watched: the command looks at its link count or its change time, which a hard link would alter.
	Watched bool
	// IsWork: git says that it holds changes, so no tool can rebuild it wherever it lies.
	IsWork bool
}

// Harm is a loss that is too large to let happen, or that no undo could bring back.
type Harm struct {
	What string // the command, in short
	Loss string // starts with "it would"
	// Paths are for the log.
	Paths []string
	// Safer are commands that, run in turn, do what was meant and lose nothing.
	Safer [][]string
}

// Of returns the effect on paths that all fare as like does.
func Of(like File, paths ...string) (e Effect) {
	for _, path := range paths {
		if like.Path = path; path != "" {
			e.Files = append(e.Files, like)
		}
	}
	return e
}

// Add joins another effect to this one.
func (e *Effect) Add(more Effect) {
	if e.IsEmpty() && len(e.Unforeseen) == 0 {
		e.Command = cmp.Or(more.Command, e.Command)
	}
	e.Files = append(e.Files, more.Files...)
	e.Git = append(e.Git, more.Git...)
	e.Unforeseen = append(e.Unforeseen, more.Unforeseen...)
	e.Harm = cmp.Or(e.Harm, more.Harm)
	e.Err = cmp.Or(e.Err, more.Err)
}

// IsEmpty reports whether there is nothing to keep in an entry.
func (e *Effect) IsEmpty() bool {
	loses := func(f File) bool { return f.Fate.Loses() }
	return !slices.ContainsFunc(e.Files, loses) && len(e.Git) == 0 && e.Err == nil
}

// AtMost returns the effect with nothing more certain than limit.
func (e Effect) AtMost(limit Certainty) Effect {
	e.Files, e.Git = slices.Clone(e.Files), slices.Clone(e.Git)
	for i := range e.Files {
		e.Files[i].Certainty = max(e.Files[i].Certainty, limit)
	}
	if limit == Guessed {
		e.Harm, e.Err = nil, nil
		for i := range e.Git {
			e.Git[i].Guessed = true
		}
	}
	return e
}
