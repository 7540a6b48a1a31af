package checkpoint

import (
	"path"
	"slices"
	"strings"
)

// Change is a name that differs between two trees. Its path is from the project's root, with slashes.
type Change struct {
	Path          string
	Before, After Entry
}

// IsKnown reports whether both sides were recorded.
func (c Change) IsKnown() bool { return c.Before.Kind.IsKnown() && c.After.Kind.IsKnown() }

// IsSurelyNone is false wherever a side has a gap, even if the other has the same.
func (c Change) IsSurelyNone() bool {
	switch {
	case c.Before.Kind.hasStamp() && c.Before.Kind == c.After.Kind:
		return c.Before.looksLike(c.After)
	case path.Base(c.Path) == ".git" && c.Before.Kind == Skipped && c.After.Kind == File:
		return true // release 1f12d31 left out a worktree's file too
	case c.Before.Kind.IsGap(), c.Before.missed() > 0:
		return false
	}
	return c.Before == c.After
}

// Scope is some paths of a project, with all that they hold. The empty one is the whole project.
type Scope []string

func isWithin(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// Has reports whether a path lies in the scope.
func (s Scope) Has(name string) bool {
	return len(s) == 0 || slices.ContainsFunc(s, func(dir string) bool { return isWithin(name, dir) })
}

// Reaches reports whether the scope names that very path, or one inside it.
func (s Scope) Reaches(name string) bool { return name != "." && s.leadsInto(name) }

func (s Scope) leadsInto(dir string) bool {
	return slices.ContainsFunc(s, func(name string) bool { return isWithin(name, dir) })
}

// Diff returns the changes in a scope, each folder before what it holds. It reads only the listings that differ.
func Diff(before, after Tree, scope Scope) []Change {
	d := differ{before: before, after: after, scope: scope}
	if before.root.Mode == 0 || after.root.Mode == 0 {
		before.root.Mode, after.root.Mode = 0, 0 // it is not known
	}
	d.compare(Change{".", before.root, after.root})
	return d.changes
}

type differ struct {
	before, after Tree
	scope         Scope
	changes       []Change
}

func (d *differ) compare(c Change) {
	c.Before = c.Before.withoutHistory()
	c.After = c.After.withoutHistory()
	if c.onlyMounts() && !d.onlyLists() {
		return
	}
	isInScope := d.scope.Has(c.Path)
	if c.IsSurelyNone() || !isInScope && !d.scope.leadsInto(c.Path) {
		return
	}
	staysFolder := c.Before.Kind == Folder && c.After.Kind == Folder
	// Above the scope, only a folder that its paths need counts, and what was left out.
	isNeeded := !staysFolder && (c.After.Kind == Folder || !c.IsKnown())
	if isInScope && (!staysFolder || c.Before.Mode != c.After.Mode) || isNeeded {
		d.changes = append(d.changes, c)
	}
	if !c.IsKnown() {
		return
	}
	before, after := d.before.list(c.Before), d.after.list(c.After)
	var names []string
	for _, e := range slices.Concat(before, after) {
		names = append(names, e.Name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		inside := Change{path.Join(c.Path, name), named(before, name), named(after, name)}
		if name == more.Name {
			d.changes = append(d.changes, inside)
		} else {
			d.compare(inside)
		}
	}
}

// onlyLists is true if one of the trees is Nothing, so that each name of the other is wanted.
func (d *differ) onlyLists() bool {
	nothing := Entry{Kind: Folder}
	return d.before.root == nothing || d.after.root == nothing
}

// Nothing returns the tree of an empty project.
func (s *Store) Nothing() Tree {
	s.remember(Hash{}, nil)
	return Tree{root: Entry{Kind: Folder}, store: s}
}

// IsOfGit reports whether the path is a repository's own folder, be it git's or another tool's.
func (c Change) IsOfGit() bool {
	name := path.Base(c.Path)
	hasSuchName := isHistory(name, Folder) || isHistory(name, File)
	return hasSuchName && !c.IsKnown()
}

// IsRebuildable reports whether the path is left out on purpose, at each side where it is there.
func (c Change) IsRebuildable() bool {
	isLeftOut := func(e Entry) bool { return e.Kind == Skipped || e.Kind == Absent }
	return isLeftOut(c.Before) && isLeftOut(c.After) && !c.IsOfGit()
}

// IsGitAtWork reports whether the path is a repository's own folder, which is there at both sides.
func (c Change) IsGitAtWork() bool {
	return c.IsOfGit() && c.Before.Kind == Skipped && c.After.Kind == Skipped
}

// IsOfOtherNames reports whether the change stands for all the names in a folder that its listing lacks.
func (c Change) IsOfOtherNames() bool { return c.Before.Name == more.Name || c.After.Name == more.Name }

// Unknown returns a tree of which nothing is known.
func (s *Store) Unknown() Tree { return Tree{root: Entry{Kind: Missed}, store: s} }
