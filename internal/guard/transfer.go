package guard

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

// GNU's and Apple's mv and cp read the same words differently. Which of them is on
// PATH cannot be told from outside, so the effect holds what either would overwrite.

const transferOptions = "target-directory= no-target-directory suffix= strip-trailing-slashes no-clobber backup force " +
	"interactive update verbose debug context help version"

var (
	gnuMv   = cmdline.Syntax{Flags: "bfinTuvZ", Valued: "tS", Long: transferOptions + " exchange no-copy"}
	appleMv = cmdline.Syntax{Flags: "fhinv", InOrder: true}
	gnuCp   = cmdline.Syntax{
		Flags: "abdfHiLlnPpRrsTuvxZ", Valued: "tS",
		Long: transferOptions + " recursive archive parents sparse= preserve no-preserve= dereference no-dereference " +
			"remove-destination attributes-only copy-contents link symbolic-link reflink one-file-system keep-directory-symlink",
	}
	appleCp = cmdline.Syntax{Flags: "HLPRacfilNnprSsvXx", InOrder: true}
)

// reading is one way to understand a call of mv or cp.
type reading struct {
	cmdline.Parsed
	dir     string
	isApple bool
}

// eitherWay joins the effects of every reading. What only some of them lose is not sure.
func eitherWay(c cmdline.Command, gnu, apple cmdline.Syntax, effectOf func(reading) effect.Effect) effect.Effect {
	first := reading{Parsed: gnu.Parse(c.Args()), dir: c.Dir}
	if first.AsksForHelp() {
		return effect.Effect{}
	}
	e := effectOf(first)
	if first.HasUnknown {
		e = e.AtMost(effect.Possible)
		e.Add(effectOf(reading{Parsed: gnu.ParseWithValues(c.Args()), dir: c.Dir}).AtMost(effect.Guessed))
	}
	// Apple's tools stop at an option that they lack.
	second := reading{Parsed: apple.Parse(c.Args()), dir: c.Dir, isApple: true}
	if second.HasUnknown {
		return e
	}
	onApple := effectOf(second)
	lostThere := map[string]bool{}
	for _, f := range onApple.Files {
		lostThere[f.Path] = true
	}
	for i, f := range e.Files {
		if !lostThere[f.Path] {
			e.Files[i].Certainty = max(f.Certainty, effect.Possible)
		}
	}
	e.Add(onApple.AtMost(effect.Possible))
	return e
}

// transfer is one source, and the path that it goes to.
type transfer struct {
	source   string // as typed
	from, to string
}

func (r reading) transfers(copies bool) (list []transfer) {
	sources, target := r.Operands, r.Last("t", "target-directory").Value
	if target == "" && len(sources) > 0 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	resolver := places.Resolver{Dir: r.dir}
	folder := resolver.Followed(target)
	into := places.IsFolder(folder) && !r.Has("T", "no-target-directory")
	if r.Has("h") && !places.IsFolder(resolver.Named(target)) {
		into = false
	}
	for _, source := range sources {
		if trimmed := strings.TrimRight(source, "/"); trimmed != "" && r.Has("strip-trailing-slashes") {
			source = trimmed
		}
		t := transfer{source, resolver.Named(source), resolver.Named(target)}
		switch name := filepath.Base(source); {
		case !into:
		case r.Has("parents"):
			t.to = filepath.Join(folder, source)
		case name == "." || name == "..":
			t.to = folder
		case copies && r.isApple && strings.HasSuffix(source, "/"):
			t.to = folder // a final slash means the folder's content
		default:
			t.to = filepath.Join(folder, name)
		}
		if files.Exists(t.from) && t.from != t.to {
			list = append(list, t)
		}
	}
	return list
}

// spares reports whether no file is overwritten. Of -n, -f and -i the last counts.
func (r reading) spares() bool {
	last := r.Last("n", "no-clobber", "f", "force", "i", "interactive").Name
	return (last == "n" || last == "no-clobber") && !r.HasUnknown
}

// displaces returns what is lost when a file takes the name path.
func (r reading) displaces(path string, fate effect.Fate) (lost []effect.File) {
	certainty := effect.Sure
	if r.Has("i", "interactive", "u", "update", "n", "no-clobber", "exchange", "attributes-only", "l", "link", "s", "symbolic-link") {
		certainty = effect.Possible
	}
	if r.HasUnknown {
		fate = effect.Overwritten
	}
	if !isFileOrLink(path) {
		return nil
	}
	if r.Has("b", "backup", "suffix") || r.Has("S") && !r.isApple {
		// The backup may overwrite an earlier one, and --backup=none makes none.
		backup := path + cmp.Or(r.Last("S", "suffix").Value, os.Getenv("SIMPLE_BACKUP_SUFFIX"), "~")
		lost = append(lost, effect.File{Path: backup, Fate: fate, Certainty: effect.Possible})
		if control := cmp.Or(r.Last("backup").Value, os.Getenv("VERSION_CONTROL")); control != "none" && control != "off" {
			return lost
		}
	}
	return append(lost, effect.File{Path: path, Fate: fate, Certainty: certainty})
}

func isFileOrLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && (info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink)
}

func mv(g *Guard, c cmdline.Command) effect.Effect {
	return eitherWay(c, gnuMv, appleMv, func(r reading) (e effect.Effect) {
		arrived := map[string]string{}
		for _, t := range r.transfers(false) {
			e.Files = append(e.Files, effect.File{Path: t.from, Fate: effect.Moved})
			if g.ForScript || r.spares() || places.IsFolder(t.from) {
				continue
			}
			replaced := effect.Effect{Files: r.displaces(t.to, effect.Replaced)}
			if !files.MayWrite(filepath.Dir(t.from)) || files.Same(t.from, t.to) {
				replaced = replaced.AtMost(effect.Possible)
			}
			e.Add(replaced)
			// Of two sources with one name, the second overwrites the first, unless mv is GNU's.
			if r.isApple {
				e.Add(effect.Of(effect.File{Fate: effect.Replaced, Certainty: effect.Guessed}, arrived[t.to]))
			}
			arrived[t.to] = t.from
		}
		return e
	})
}

func cp(g *Guard, c cmdline.Command) effect.Effect {
	if g.ForScript {
		return effect.Effect{}
	}
	return eitherWay(c, gnuCp, appleCp, func(r reading) effect.Effect {
		walk := copyWalk{reading: r}
		for _, t := range r.transfers(true) {
			if !r.spares() {
				walk.visit(t.from, t.to, nil)
			}
		}
		return effect.Effect{Files: walk.lost}
	})
}

// copyWalk goes through the sources of cp, but only as far as the target has the same names.
type copyWalk struct {
	reading
	lost []effect.File
}

func (w *copyWalk) isRecursive() bool {
	return w.Has("r", "R", "recursive", "a", "archive") || w.HasUnknown
}

// follows reports whether cp copies what a link among its sources leads to.
func (w *copyWalk) follows(isOperand bool) bool {
	switch w.Last("H", "L", "dereference", "P", "no-dereference", "d", "a", "archive").Name {
	case "L", "dereference":
		return true
	case "H":
		return isOperand
	case "":
		return !w.isRecursive() || w.isApple && w.Has("r") || w.Has("l", "link") || w.HasUnknown
	}
	return w.HasUnknown
}

// visit notes what copying from to the name to overwrites. above are the folders that have led here.
func (w *copyWalk) visit(from, to string, above []string) {
	if !files.Exists(to) {
		return
	}
	if w.follows(above == nil) {
		from = places.Real("", from)
	}
	switch {
	case from == "" || slices.Contains(above, from):
	case !places.IsFolder(from):
		w.overwrite(from, to)
	case w.isRecursive():
		folder := places.Real("", to)
		if !places.IsFolder(folder) {
			return
		}
		entries, _ := os.ReadDir(from)
		for _, entry := range entries {
			w.visit(filepath.Join(from, entry.Name()), filepath.Join(folder, entry.Name()), append(slices.Clip(above), from))
		}
	}
}

// overwrite allows for a link at the target: cp writes a file through it, and may put another link in its place.
func (w *copyWalk) overwrite(from, to string) {
	real := places.Real("", to)
	_, notLink := os.Readlink(from)
	replacesName := notLink == nil || w.Has("remove-destination", "l", "link", "s", "symbolic-link", "b", "backup")
	if real == "" || replacesName || w.HasUnknown {
		w.lost = append(w.lost, w.displaces(to, effect.Overwritten)...)
	}
	if real != "" && real != from && (!replacesName || w.HasUnknown) {
		w.lost = append(w.lost, w.displaces(real, effect.Overwritten)...)
	}
}
