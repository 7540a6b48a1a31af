package guard

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	rmSyntax    = syntax{long: "recursive help version verbose"}
	mvSyntax    = syntax{valued: "tS", long: "target-directory= suffix= strip-trailing-slashes help version verbose"}
	chmodSyntax = syntax{long: "recursive reference= from= dereference no-dereference help version verbose"}
)

func (g *Guard) rm(dir string, args []string) *Refusal {
	p := rmSyntax.parse(args)
	if !p.has("r", "R", "recursive") || p.has("help", "version") {
		return nil
	}
	r, places := resolver{dir: dir}, g.places(dir)
	paths := make([]string, len(p.operands))
	for i, operand := range p.operands {
		paths[i] = r.resolve(operand, false)
		if refusal := refuseLoss("rm -r", "delete", places, paths[i]); refusal != nil {
			return refusal
		}
	}
	return g.refuseEmptying(places, paths)
}

// refuseEmptying refuses to delete every visible entry, two or more, of a place.
func (g *Guard) refuseEmptying(places []place, paths []string) *Refusal {
	if len(paths) < 2 {
		return nil
	}
	siblings := map[string]map[string]bool{}
	for _, path := range paths {
		parent, name := filepath.Dir(path), filepath.Base(path)
		if siblings[parent] == nil {
			siblings[parent] = map[string]bool{}
		}
		siblings[parent][name] = true
	}
	for _, parent := range slices.Sorted(maps.Keys(siblings)) {
		lost, found := lostWith(places, parent)
		if !found || !samePath(lost.path, parent) || slices.Contains(emptiable, parent) || !namesEveryVisibleEntry(parent, siblings[parent]) {
			continue
		}
		if lost.kind != repository {
			return &Refusal{"rm -r", "it would delete everything in " + lost.String(), []string{"ls", "-la", parent}}
		}
		// What is committed can be checked out again.
		repo := repo{guard: g, dir: parent}
		if work := repo.work(func(c change) bool { return siblings[parent][topEntry(c.path)] }); len(work) > 0 {
			return repo.refuseLoss("rm -r", work)
		}
	}
	return nil
}

func topEntry(path string) string {
	top, _, _ := strings.Cut(path, "/")
	return top
}

func (g *Guard) mv(dir string, args []string) *Refusal {
	p := mvSyntax.parse(args)
	if len(p.operands) == 0 || p.has("help", "version") {
		return nil
	}
	sources := p.operands
	if !p.has("t", "target-directory") {
		sources = sources[:len(sources)-1]
	}
	r, places := resolver{dir: dir}, g.places(dir)
	for _, source := range sources {
		if trimmed := strings.TrimRight(source, "/"); trimmed != "" && p.has("strip-trailing-slashes") {
			source = trimmed
		}
		if refusal := refuseLoss("mv", "move away", places, r.resolve(source, false)); refusal != nil {
			return refusal
		}
	}
	return nil
}

func refuseLoss(what, verb string, places []place, path string) *Refusal {
	lost, found := lostWith(places, path)
	if !found {
		return nil
	}
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	loss := "it would " + verb + " " + lost.String()
	if !samePath(lost.path, path) {
		loss = "it would " + verb + " " + path + ", and with it " + lost.String()
	}
	return &Refusal{what, loss, []string{"ls", "-la", path}}
}

func (g *Guard) chmodOrChown(dir, program string, args []string) *Refusal {
	p := chmodSyntax.parse(args)
	if !p.has("R", "recursive") || p.has("help", "version") {
		return nil
	}
	// The first operand is the mode or the owner, unless that came as --reference
	// or, like "-w", looked like an option.
	paths := p.operands
	if len(paths) > 0 && !p.has("reference") && (program == "chown" || !p.has("r", "w", "x", "X", "s", "t")) {
		paths = paths[1:]
	}
	follow := program == "chmod" && !p.has("P", "h") || p.has("H", "L")
	r, places := resolver{dir: dir}, g.places(dir)
	for _, operand := range paths {
		path := r.resolve(operand, follow)
		for _, place := range places {
			if (place.kind == system || place.kind == home) && path != "" && samePath(place.path, path) {
				loss := "it would overwrite the " + map[string]string{"chmod": "permissions", "chown": "owner"}[program] +
					" of every file in " + place.String()
				return &Refusal{program + " -R", loss, []string{"ls", "-la", path}}
			}
		}
	}
	return nil
}
