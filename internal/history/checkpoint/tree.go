package checkpoint

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// Tree is a project's files at one moment.
type Tree struct {
	root  Entry
	store *Store
	// Its objects are on the shelf, but for the content of the present files, which is in dir.
	shelf shelf
	dir   string
}

// Content returns that of any version of a file or a link, whose path is given.
func (t Tree) Content(path string, e Entry) ([]byte, error) {
	if content, isComposed := t.store.composed[e.Object]; isComposed || !e.HasContent() {
		return content, nil
	}
	if t.dir != "" && t.At(path).Object == e.Object {
		return contentAt(t.dir+"/"+path, e)
	}
	content, err := t.shelf.read(e.Object)
	for _, sh := range t.store.shelves() {
		if err != nil && sh != t.shelf {
			content, err = sh.read(e.Object)
		}
	}
	return content, err
}

// list returns what a folder holds, by name. Of one whose listing is lost, nothing is known.
func (t Tree) list(folder Entry) []Entry {
	if folder.Kind != Folder {
		return nil
	}
	if entries, known := t.store.listings[folder.Object]; known {
		return entries
	}
	text, err := t.shelf.read(folder.Object)
	entries, ok := decodeListing(string(text))
	if err != nil || !ok {
		return []Entry{lost}
	}
	t.store.remember(folder.Object, entries)
	return entries
}

func (s *Store) remember(h Hash, entries []Entry) {
	if s.listings == nil {
		s.listings = map[Hash][]Entry{}
	}
	s.listings[h] = entries
}

func search(entries []Entry, name string) (at int, found bool) {
	byName := func(e Entry, name string) int { return strings.Compare(e.Name, name) }
	return slices.BinarySearchFunc(entries, name, byName)
}

// named returns a folder's entry of that name, which is Absent or a gap if there is none.
func named(entries []Entry, name string) Entry {
	if at, found := search(entries, name); found {
		return entries[at]
	}
	if at, found := search(entries, more.Name); found {
		return Entry{Name: name, Kind: entries[at].Kind}
	}
	return Entry{Name: name}
}

// At returns the entry at a path with slashes, or that of the folder above it which was left out.
func (t Tree) At(path string) Entry {
	e := t.root
	for name := range strings.SplitSeq(path, "/") {
		if path == "." || !e.Kind.IsKnown() {
			break
		}
		e = named(t.list(e), name)
	}
	return e
}

// Has reports whether a path is recorded, and was there.
func (t Tree) Has(path string) bool {
	kind := t.At(path).Kind
	return kind.IsKnown() && kind != Absent
}

// Sub returns the tree of a folder within this one. That of a folder which is not there is empty.
func (t Tree) Sub(path string) Tree {
	if path == "." {
		return t
	}
	root := t.At(path)
	switch {
	case root.Kind == Folder:
		t.root = Entry{Kind: Folder, Object: root.Object, Size: root.Size, Mode: root.Mode}
	case root.Kind.IsKnown():
		return t.store.Nothing()
	default:
		t.root = Entry{Kind: root.Kind}
	}
	if t.dir != "" {
		t.dir += "/" + path
	}
	return t
}

// Walk calls visit for each name in a scope, with its path.
func (t Tree) Walk(scope Scope, visit func(path string, e Entry)) {
	for _, c := range Diff(t.store.Nothing(), t, scope) {
		visit(c.Path, c.After)
	}
}

// Spelling returns a path with each part as the tree spells it, for a file system that takes any spelling.
func (t Tree) Spelling(path string) string {
	parts, folder := strings.Split(path, "/"), t.root
	for i, name := range parts {
		entries := t.list(folder)
		at := slices.IndexFunc(entries, func(e Entry) bool { return files.Fold(e.Name) == files.Fold(name) })
		if at >= 0 && named(entries, name).Kind == Absent {
			parts[i] = entries[at].Name
		}
		folder = named(entries, parts[i])
	}
	return strings.Join(parts, "/")
}
