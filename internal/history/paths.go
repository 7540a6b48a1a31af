package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Resolve returns the real path of one that was typed in dir, and may be gone. A link at its end is meant itself.
// It is spelled as the disk or the history has it, where the file system takes any spelling.
func (h *History) Resolve(dir, typed string) string {
	path := filepath.Clean(typed)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, typed)
	}
	throughLinks := filepath.Join(places.RealAsFarAsItExists(filepath.Dir(path)), filepath.Base(path))
	if throughLinks != path && !h.wasFolder(filepath.Dir(path), dir) {
		path = throughLinks
	}
	path = files.AsSpelled(path)
	if !files.IgnoresSpelling(files.ExistingParent(path)) {
		return path
	}
	return h.asRecorded(path)
}

// wasFolder is true of a folder in the project of dir in whose place an agent has put a link.
func (h *History) wasFolder(path, dir string) bool {
	project := h.ProjectOf(dir)
	if project.Path == "" {
		return false
	}
	v := h.viewOf(project)
	name, isInside := v.inside(path)
	if !isInside {
		return false
	}
	for step := range v.steps() {
		if v.treeOf(step).At(name).Kind == checkpoint.Folder {
			return true
		}
	}
	return false
}

// asRecorded returns the spelling that the history has for a path that is gone.
func (h *History) asRecorded(path string) string {
	if files.Exists(path) {
		return path
	}
	for row := range h.rows(h.ProjectOfPath(path), ignoreDamage) {
		for _, e := range row.Entries {
			held := e.Contents()
			isSamePath := func(other string) bool { return files.Fold(other) == files.Fold(path) }
			if at := slices.IndexFunc(held, isSamePath); at >= 0 {
				return held[at]
			}
		}
		if row.Step == nil {
			continue
		}
		name, isInside := row.view.inside(path)
		if spelled := row.before().Spelling(name); isInside && row.before().Has(spelled) {
			return row.view.real(spelled)
		}
	}
	return path
}

// ProjectOfPath is ProjectOf for a real path that may be a file's.
func (h *History) ProjectOfPath(path string) Project {
	info, err := os.Lstat(path)
	if err == nil && info.IsDir() {
		return h.ProjectOf(path)
	}
	if gone, found := h.goneAround(path); found {
		return gone
	}
	return h.ProjectOf(filepath.Dir(path))
}

// scope turns the paths that were typed in dir into the project's. Outside it, they are taken from its root.
func (v *view) scope(dir string, typed []string) (scope checkpoint.Scope, err error) {
	if !files.Within(dir, v.project.Path) {
		dir = v.project.Path
	}
	for _, word := range typed {
		path := v.Resolve(dir, word)
		name, isInside := v.inside(path)
		if !isInside {
			const text = "%s lies outside the project %s"
			return nil, exit.BadInput(fmt.Errorf(text, names.Show(path), names.Show(v.project.Path)))
		}
		scope = append(scope, name)
	}
	return scope, nil
}

// withOtherSpellings adds to a scope the names that a tree has for its paths, as after `mv readme README`.
func (v *view) withOtherSpellings(scope checkpoint.Scope, tree checkpoint.Tree) checkpoint.Scope {
	for _, name := range scope {
		if other := tree.Spelling(name); other != name && files.IgnoresSpelling(v.project.Path) {
			scope = append(scope, other)
		}
	}
	return scope
}

// pathSet is some real paths, with all that they hold.
type pathSet map[string]bool

func (s pathSet) add(paths ...string) {
	for _, path := range paths {
		s[path] = true
	}
}

func (s pathSet) has(path string) bool {
	for ; len(s) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if s[path] {
			return true
		}
	}
	return false
}
