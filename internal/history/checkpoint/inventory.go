package checkpoint

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
)

// contentFolders are those of a shelf whose files are named by hashes.
var contentFolders = []string{"objects", "lists", "pieces"}

// inventory is what a shelf holds, and what its steps need of that.
type inventory struct {
	*Store
	shelf shelf
	// whole, lists and pieces have the space that each file of those folders takes.
	whole, lists, pieces map[Hash]int64
	// needed has the size of each content that a step or an index names, and is unsized for a listing.
	needed map[Hash]int64
	// entered are the listings that have been read. A file may have the same content as one.
	entered map[Hash]bool
	// usage is that file as it was before the shelf was measured.
	usage []byte
	// failure is the first read that has failed. Nothing may be deleted then, since any of it may be needed.
	failure error
}

const unsized = -1

func (s *Store) inventoryOf(sh shelf) *inventory {
	inv := &inventory{Store: s, shelf: sh, needed: map[Hash]int64{}, entered: map[Hash]bool{}}
	inv.usage, _ = files.Read(sh.path("usage"))
	inv.whole, inv.lists, inv.pieces = inv.measure("objects"), inv.measure("lists"), inv.measure("pieces")
	return inv
}

func (inv *inventory) fail(err error) {
	if err != nil && !isDamage(err) && !errors.Is(err, fs.ErrNotExist) {
		inv.failure = cmp.Or(inv.failure, err)
	}
}

// measure counts the blocks that clones share only once.
func (inv *inventory) measure(folder string) map[Hash]int64 {
	sizes := map[Hash]int64{}
	var tally files.Tally
	inv.fail(inv.shelf.eachFile(folder, func(h Hash, info fs.FileInfo) {
		sizes[h] = files.Blocks(info)
		if info.Size() > small {
			sizes[h], _ = tally.Add(inv.shelf.path(folder, info.Name()))
		}
	}))
	return sizes
}

// eachFile reads a content folder in batches, so that a huge one takes little memory.
func (sh shelf) eachFile(folder string, visit func(Hash, fs.FileInfo)) error {
	dir, err := os.Open(sh.path(folder))
	if err != nil {
		return err
	}
	defer dir.Close()
	for {
		batch, err := dir.Readdir(1024)
		for _, info := range batch {
			if h := (Hash{}); h.UnmarshalText([]byte(info.Name())) == nil {
				visit(h, info)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// projects is shelf.projects for one who must know them all.
func (inv *inventory) projects() (list []Project) {
	entries, err := os.ReadDir(inv.shelf.path("projects"))
	inv.fail(err)
	for _, entry := range entries {
		root, err := files.Read(inv.shelf.path("projects", entry.Name(), "root"))
		if entry.IsDir() {
			inv.fail(err)
			list = append(list, Project{string(root), entry.Name()})
		}
	}
	return list
}

// stepsOf is shelf.steps likewise.
func (inv *inventory) stepsOf(project Project) []*Step {
	return slices.Collect(inv.shelf.readLog(project, inv.fail))
}

func (inv *inventory) listing(folder Entry) []Entry {
	text, err := inv.shelf.read(folder.Object)
	inv.fail(err)
	entries, _ := decodeListing(string(text))
	return entries
}

func (inv *inventory) needAllOf(step *Step) {
	for _, root := range step.roots() {
		inv.need(root)
	}
}

// need notes all that an entry names.
func (inv *inventory) need(e Entry) {
	switch {
	case e.HasContent():
		inv.needed[e.Object] = e.Size
	case e.Kind == Folder && !inv.entered[e.Object]:
		inv.entered[e.Object] = true
		if _, isNeeded := inv.needed[e.Object]; !isNeeded {
			inv.needed[e.Object] = unsized
		}
		for _, inside := range inv.listing(e) {
			inv.need(inside)
		}
	}
}

// eachStored calls visit for each node of an index whose content it vouches for.
func (n *node) eachStored(visit func(*node)) {
	if n.Kind.IsKnown() && n.isStored() {
		visit(n)
	}
	for i := range n.children {
		n.children[i].eachStored(visit)
	}
}

func (inv *inventory) needIndexed(n *node) {
	if n.Kind != Folder {
		inv.needed[n.Object] = n.Size
	} else if _, isNeeded := inv.needed[n.Object]; !isNeeded {
		inv.needed[n.Object] = unsized
	}
}

// piecesOf returns none for content that is stored whole.
func (inv *inventory) piecesOf(h Hash) []piece {
	if _, hasList := inv.lists[h]; !hasList && inv.needed[h] <= small && inv.needed[h] != unsized {
		return nil
	}
	list, err := inv.shelf.piecesOf(h)
	inv.fail(err)
	return list
}

// ledger follows the space that is in use while versions are freed.
type ledger struct {
	*inventory
	total int64
	// users counts the needed lists that name each piece.
	users map[Hash]int
}

func (inv *inventory) ledger() *ledger {
	l := &ledger{inventory: inv, users: map[Hash]int{}}
	for h := range inv.needed {
		l.total += inv.whole[h] + inv.lists[h]
		if _, hasList := inv.lists[h]; !hasList {
			continue
		}
		for _, p := range inv.piecesOf(h) {
			if l.users[p.hash]++; l.users[p.hash] == 1 {
				l.total += inv.pieces[p.hash]
			}
		}
	}
	return l
}

// free returns the space that goes with a version.
func (l *ledger) free(h Hash) (freed int64) {
	freed = l.whole[h] + l.lists[h]
	for _, p := range l.piecesOf(h) {
		if l.users[p.hash]--; l.users[p.hash] == 0 {
			freed += l.pieces[p.hash]
		}
	}
	l.total -= freed
	return freed
}
