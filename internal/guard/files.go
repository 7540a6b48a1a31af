package guard

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/names"
)

var (
	rmSyntax    = syntax{long: "recursive dir help version verbose"}
	chmodSyntax = syntax{long: "recursive reference= from= dereference no-dereference help version verbose"}
	// mv and cp share it.
	moveSyntax = syntax{valued: "tS", long: "target-directory= no-target-directory suffix= strip-trailing-slashes no-clobber backup " +
		"recursive archive parents sparse= no-preserve= no-dereference remove-destination help version verbose"}
)

// removed returns the paths that rm acts on, and whether it descends into folders.
func (c call) removed() (paths []string, recursive bool) {
	p := rmSyntax.parse(c.args)
	if p.asksForHelp() {
		return nil, false
	}
	r := resolver{dir: c.dir}
	for _, operand := range p.operands {
		paths = append(paths, r.resolve(operand, false))
	}
	return paths, p.has("r", "R", "recursive")
}

func rm(c call) *Refusal {
	paths, recursive := c.removed()
	if !recursive {
		return c.refuseFiles("rm", "delete", paths)
	}
	places := c.places(paths)
	if refusal := refuseLoss("rm -r", "delete", places, paths); refusal != nil {
		return refusal
	}
	return c.refuseEmptying(places, paths)
}

// refuseFiles judges a command that can harm no folder. Only `protect` covers single files.
func (c call) refuseFiles(what, verb string, paths []string) *Refusal {
	paths = slices.DeleteFunc(paths, isFolder)
	return refuseLoss(what, verb, c.protectedAmong(paths), paths)
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func refuseLoss(what, verb string, places []place, paths []string) *Refusal {
	for _, path := range paths {
		lost, found := lostWith(places, path)
		if !found || !files.Exists(path) {
			continue
		}
		if samePath(lost.path, path) {
			return &Refusal{What: what, Paths: []string{path}, Loss: "it would " + verb + " " + lost.String()}
		}
		return &Refusal{What: what, Paths: []string{path}, Loss: "it would " + verb + " " + names.Show(path) + ", and with it " + lost.String()}
	}
	return nil
}

// refuseEmptying refuses to delete every visible entry, two or more, of a place.
func (c call) refuseEmptying(places []place, paths []string) *Refusal {
	siblings := map[string]map[string]bool{}
	for _, path := range paths {
		parent, name := filepath.Dir(path), filepath.Base(path)
		if siblings[parent] == nil {
			siblings[parent] = map[string]bool{}
		}
		siblings[parent][name] = true
	}
	for _, parent := range slices.Sorted(maps.Keys(siblings)) {
		if len(siblings[parent]) < 2 || slices.Contains(emptiable, parent) {
			continue
		}
		lost, found := lostWith(places, parent)
		if !found || !samePath(lost.path, parent) || !namesEveryVisibleEntry(parent, siblings[parent]) {
			continue
		}
		if lost.kind != repository {
			return &Refusal{What: "rm -r", Loss: "it would delete everything in " + lost.String()}
		}
		// What is committed can be checked out again.
		repo := &repo{guard: c.Guard, dir: parent}
		work := slices.DeleteFunc(repo.work(true), func(c change) bool {
			top, _, _ := strings.Cut(c.path, "/")
			return !siblings[parent][top]
		})
		if refusal := repo.refuseLoss("rm -r", work); refusal != nil {
			return refusal
		}
	}
	return nil
}

// transfer is one source of mv or cp, and the path that it goes to.
type transfer struct{ from, to string }

func (c call) transfers() (p parsed, list []transfer) {
	if p = moveSyntax.parse(c.args); len(p.operands) == 0 || p.asksForHelp() {
		return p, nil
	}
	sources, target := p.operands, p.value("t", "target-directory")
	if target == "" {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	r := resolver{dir: c.dir}
	folder := r.resolve(target, true)
	into := isFolder(folder) && !p.has("T", "no-target-directory")
	for _, source := range sources {
		if trimmed := strings.TrimRight(source, "/"); trimmed != "" && p.has("strip-trailing-slashes") {
			source = trimmed
		}
		t := transfer{r.resolve(source, false), r.resolve(target, false)}
		if into && p.has("parents") {
			t.to = filepath.Join(folder, source)
		} else if into {
			t.to = filepath.Join(folder, filepath.Base(source))
		}
		list = append(list, t)
	}
	return p, list
}

// replaced returns the files that mv or cp would overwrite.
func (c call) replaced() (paths []string) {
	p, list := c.transfers()
	if p.has("n", "no-clobber", "b", "backup") {
		return nil
	}
	add := func(path string) {
		// cp writes through a link.
		if real := realPath("", path); c.program == "cp" && real != "" && !p.has("remove-destination") {
			path = real
		}
		if info, err := os.Lstat(path); err == nil && (info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink) {
			paths = append(paths, path)
		}
	}
	for _, t := range list {
		switch {
		case t.from == t.to || !files.Exists(t.from):
		case !isFolder(t.from):
			add(t.to)
		case c.program == "cp" && p.has("r", "R", "recursive", "a", "archive") && files.Exists(t.to):
			_ = filepath.WalkDir(t.from, func(path string, _ fs.DirEntry, _ error) error {
				add(t.to + path[len(t.from):])
				return nil
			})
		}
	}
	return paths
}

func mv(c call) *Refusal {
	_, list := c.transfers()
	var sources []string
	for _, t := range list {
		sources = append(sources, t.from)
	}
	if refusal := refuseLoss("mv", "move away", c.places(sources), sources); refusal != nil {
		return refusal
	}
	return cp(c)
}

func cp(c call) *Refusal {
	if c.ForScript {
		return nil
	}
	return c.refuseFiles(c.program, "overwrite", c.replaced())
}

func notRecursive(args []string) bool { return !chmodSyntax.parse(args).has("R", "recursive") }

func chmodOrChown(c call) *Refusal {
	p := chmodSyntax.parse(c.args)
	if notRecursive(c.args) || p.asksForHelp() {
		return nil
	}
	// The first operand is the mode or the owner, unless that came as --reference
	// or, like "-w", looked like an option.
	paths := p.operands
	if len(paths) > 0 && !p.has("reference") && (c.program == "chown" || !p.has("r", "w", "x", "X", "s", "t")) {
		paths = paths[1:]
	}
	follow := c.program == "chmod" && !p.has("P", "h") || p.has("H", "L")
	r, places := resolver{dir: c.dir}, c.places(nil)
	for _, operand := range paths {
		path := r.resolve(operand, follow)
		for _, place := range places {
			if (place.kind == system || place.kind == home) && path != "" && samePath(place.path, path) {
				changed := map[string]string{"chmod": "permissions", "chown": "owner"}[c.program]
				return &Refusal{What: c.program + " -R", Loss: "it would overwrite the " + changed + " of every file in " + place.String()}
			}
		}
	}
	return nil
}
