package checkpoint

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// A database's files are recorded together, or not at all. They are whole if none has changed
// between the scan and the end of the reading, for then they are as a crash would have left them.

// database is a set of files in a folder of the scan.
type database struct {
	folder *node
	// dir is the folder's real path, and name that of the main file.
	dir, name string
}

// members returns the nodes of a set in a folder. It has none without a main file.
func (n *node) members(main string) (list []*node) {
	for i, name := range files.DatabaseFiles(main) {
		member := n.child(name)
		switch {
		case member != nil && !member.isFolder && member.Kind != Link:
			list = append(list, member)
		case i == 0:
			return nil
		}
	}
	return list
}

// setsWithCompanions returns the names of their main files.
func (n *node) setsWithCompanions() (mains []string) {
	for i := range n.children {
		name := n.children[i].Name
		if main := files.DatabaseOf(name); main != name && len(n.members(main)) > 1 {
			mains = append(mains, main)
		}
	}
	slices.Sort(mains)
	return slices.Compact(mains)
}

// databasesIn returns those in the folders that have changed. A file without companions
// matters only if it is being written, and so only then is its header read.
func databasesIn(folder *node, dir string, list []database) []database {
	if folder.Kind != Folder || folder.isStored() || folder.unreached {
		return list
	}
	mains := folder.setsWithCompanions()
	for i := range folder.children {
		child := &folder.children[i]
		switch {
		case child.Kind == Folder:
			list = databasesIn(child, filepath.Join(dir, child.Name), list)
		case child.Kind != File, child.stamp != 0, slices.Contains(mains, child.Name):
		case mayBeSQLite(child.Size) && files.IsSQLite(filepath.Join(dir, child.Name)):
			mains = append(mains, child.Name)
		}
	}
	for _, name := range mains {
		list = append(list, database{folder, dir, name})
	}
	return list
}

func mayBeSQLite(size int64) bool {
	const smallestPage = 512
	return size > 0 && size%smallestPage == 0
}

// letSettle waits until a further write to any of them would get another time than the scan has seen.
func letSettle(list []database, scanned time.Time) {
	isNew := func(n *node) bool { return n.Kind == File && n.stamp == 0 }
	hasNew := func(d database) bool { return slices.ContainsFunc(d.folder.members(d.name), isNew) }
	if slices.ContainsFunc(list, hasNew) {
		time.Sleep(time.Until(scanned.Add(tick)))
	}
}

// isAsScanned is false once a file of the set has changed, come or gone.
func (d database) isAsScanned() bool {
	for _, name := range files.DatabaseFiles(d.name) {
		then := d.folder.child(name)
		if files.IsSharedMemory(name) || then.isFolderOrMount() {
			continue
		}
		now, err := statusOf(filepath.Join(d.dir, name))
		switch {
		case then == nil && !errors.Is(err, fs.ErrNotExist):
			return false
		case then == nil:
		case then.Kind == Absent, err != nil, now.changed != then.changed, now.mark != then.mark:
			return false
		}
	}
	return true
}

func (n *node) isFolderOrMount() bool {
	if n == nil {
		return false
	}
	return n.isFolder || n.Kind == Mounted
}

// dropIfTorn leaves out a set that has changed while it was read. The next scan reads it anew.
func (d database) dropIfTorn() {
	if d.isAsScanned() {
		return
	}
	for _, member := range d.folder.members(d.name) {
		if member.Kind == File {
			member.leaveOut(Incomplete)
			member.stamp = 0
		}
	}
}

// storeWithDatabases is storeContent that takes no database for whole that is not.
func (r *recorder) storeWithDatabases(list []pending, deadline time.Time) {
	letSettle(databasesIn(r.root, r.project.Path, nil), time.Now())
	r.storeContent(list, deadline)
	for _, d := range databasesIn(r.root, r.project.Path, nil) {
		d.dropIfTorn()
	}
}

// withWholeDatabases takes out of a folder's listing the files of each set that has one left out.
// The index keeps them, so that they are not read again while that lasts.
func (n *node) withWholeDatabases(entries []Entry) []Entry {
	isLeftOut := func(member *node) bool { return !member.Kind.IsKnown() && !files.IsSharedMemory(member.Name) }
	for _, main := range n.setsWithCompanions() {
		members := n.members(main)
		if !slices.ContainsFunc(members, isLeftOut) {
			continue
		}
		for _, member := range members {
			at := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == member.Name })
			if at >= 0 && member.Kind == File {
				without := *member
				without.leaveOut(Incomplete)
				entries[at] = without.Entry
			}
		}
	}
	return entries
}

// DatabaseFiles returns the paths that a tree lists of the set that a path would belong to.
func (t Tree) DatabaseFiles(name string) (set []string) {
	entries := t.list(t.At(path.Dir(name)))
	for _, member := range files.DatabaseFiles(name) {
		if at, found := search(entries, path.Base(member)); found && entries[at].Kind != Folder {
			set = append(set, member)
		}
	}
	return set
}
