package checkpoint

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// An index spares a scan the reading of unchanged files, by vouching that their content is stored.
// A power cut can leave an object empty, and the system sweeps old files from a temporary directory.
// So a project's file `checked` says under which circumstances its index was last found true.

// circumstances changes whenever objects may have gone behind agentsh's back.
func (s *Store) circumstances(sh shelf) string {
	text := files.BootID()
	if !s.isStandIn(sh) {
		return text
	}
	for _, folder := range contentFolders {
		if info, err := os.Lstat(sh.path(folder)); err == nil {
			text += fmt.Sprint(" ", info.ModTime().UnixNano())
		}
	}
	return text
}

func (s *Store) isStandIn(sh shelf) bool { return sh != s.ownShelf() }

func (s *Store) trustsIndex(sh shelf, project Project) bool {
	checked, err := files.Read(sh.of(project, "checked"))
	return err == nil && string(checked) == s.circumstances(sh)
}

func (s *Store) noteChecked(sh shelf, project Project) {
	if !s.trustsIndex(sh, project) {
		_ = files.WriteCache(sh.of(project, "checked"), []byte(s.circumstances(sh)))
	}
}

func (sh shelf) distrustIndexes() {
	for _, project := range sh.projects() {
		_ = os.Remove(sh.of(project, "checked"))
	}
}

// checker takes out of an index what the shelf does not hold.
type checker struct {
	holds func(n *node) bool
	// deadline may be zero. isLate: it has passed, and the rest is taken on trust.
	deadline time.Time
	isLate   bool
}

// check reports whether all is there.
func (c *checker) check(n *node) (isSound bool) {
	if n.Kind == Folder && !c.deadline.IsZero() && time.Now().After(c.deadline) {
		c.isLate = true
		return true
	}
	isSound = true
	for i := range n.children {
		isSound = c.check(&n.children[i]) && isSound
	}
	if !n.Kind.IsKnown() || !n.isStored() {
		return isSound
	}
	if !isSound || !c.holds(n) {
		n.Object = Hash{}
		return false
	}
	return true
}

func (sh shelf) holdsNode(n *node) bool {
	if n.Kind != Folder {
		return sh.holds(n.Object, n.Size)
	}
	// The size of a listing is not noted.
	info, err := os.Lstat(sh.object(n.Object))
	if err != nil {
		return files.Exists(sh.list(n.Object))
	}
	return info.Size() > 0 || n.Object == sha256.Sum256(nil)
}

// checkIndex does nothing if the index can be trusted.
func (r *recorder) checkIndex(indexed shelf, root *node) {
	// Whoever has emptied the store has taken all that the index vouches for.
	isEmptied := root.isStored() && !indexed.holdsNode(root)
	if !isEmptied && r.trustsIndex(indexed, r.project) {
		r.isTrusted = indexed == r.shelf && !r.isStandIn(indexed)
		return
	}
	c := &checker{holds: indexed.holdsNode}
	if !r.deadline.IsZero() && !isEmptied {
		c.deadline = time.Now().Add(time.Until(r.deadline) / 3)
	}
	c.check(root)
	r.isInDoubt = c.isLate
}

func (r *recorder) noteTrust() {
	if r.shelf != "" && !r.isInDoubt && !r.isTrusted {
		r.noteChecked(r.shelf, r.project)
	}
}
