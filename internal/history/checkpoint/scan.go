package checkpoint

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// status is what the system says of a name.
type status struct {
	kind    Kind
	mode    fs.FileMode
	size    int64
	stamp   uint64
	changed int64
	// mark stands for the size, the mode and the time of writing. Unlike the stamp, it outlasts a new hard link.
	mark uint64
	// inode is 0 where the system has none.
	inode uint64
}

// tick is the longest time for which a system gives all changes the same time, if it knows parts of seconds.
const tick = 20 * time.Millisecond

// isSettledAt is false of a name that is so new that another change could get the same time.
func (s status) isSettledAt(now time.Time) bool {
	wait := tick
	if s.changed%int64(time.Second) == 0 {
		wait = 2 * time.Second // the file system knows only seconds
	}
	return now.Sub(time.Unix(0, s.changed)).Abs() >= wait
}

// stampOf folds the numbers that a change alters into one.
func stampOf(numbers ...int64) (stamp uint64) {
	const spread = 0x9e3779b97f4a7c15
	for _, number := range numbers {
		stamp = (stamp ^ uint64(number)) * spread
		stamp ^= stamp >> 32
	}
	return stamp | 1
}

// scanner brings the nodes of the last scan up to date. It reads no file, and lists only the folders that have changed.
type scanner struct {
	skip places.Skip
	// ours are agentsh's own folders, which a project may hold.
	ours []string
	// mounts are those inside the project.
	mounts    files.Mounts
	isOnShare bool
	// sweeps: it may delete what a killed restore has left.
	sweeps bool
	// hasNewRules: what is skipped must be decided anew for every name.
	hasNewRules bool
	git         repository
	started     time.Time
	isLate      atomic.Bool
	// urgent are the folders on the way to a path that the step names. They are looked at even when it is late.
	urgent map[string]bool

	helpers chan struct{}
	all     sync.WaitGroup
}

// scan stops at the deadline, unless that is zero.
func (s *scanner) scan(root *node, dir string, deadline time.Time) {
	s.started, s.helpers = time.Now(), make(chan struct{}, 2*runtime.NumCPU())
	if !deadline.IsZero() {
		defer time.AfterFunc(time.Until(deadline), func() { s.isLate.Store(true) }).Stop()
	}
	now, err := statusOf(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		*root = node{Entry: Entry{Kind: Unreadable}}
		return
	}
	if err != nil || now.kind != Folder {
		*root = node{Entry: Entry{Kind: Folder}}
		return
	}
	if root.changed = now.changed; now.stamp != root.stamp {
		root.Kind, root.stamp, root.listed, root.Object = Folder, s.trusted(now), false, Hash{}
	}
	s.git.deadline = deadline
	mounts := files.ReadMounts()
	s.mounts = mounts.Inside(dir)
	s.isOnShare = mounts.IsOnShare(dir)
	s.visit(root, dir, nil)
	s.all.Wait()
}

// foldersOnTheWayTo returns each of the paths, and all that lie above one.
func foldersOnTheWayTo(paths []string) map[string]bool {
	folders := map[string]bool{}
	for _, path := range paths {
		for ; !folders[path]; path = filepath.Dir(path) {
			folders[path] = true
		}
	}
	return folders
}

func (s *scanner) hasNoTimeFor(folder string) bool { return s.isLate.Load() && !s.urgent[folder] }

// trusted returns no stamp for a name that is not settled.
func (s *scanner) trusted(now status) uint64 {
	if !now.isSettledAt(s.started) {
		return 0
	}
	return now.stamp
}

func (s *scanner) visit(folder *node, path string, around *workTree) {
	tree, isFresh := s.refresh(folder, path, around)
	if !isFresh {
		return
	}
	for i := range folder.children {
		child := &folder.children[i]
		if child.Kind != Folder {
			continue
		}
		inside := path + string(filepath.Separator) + child.Name
		select {
		case s.helpers <- struct{}{}:
			s.all.Go(func() { s.visit(child, inside, tree); <-s.helpers })
		default:
			s.visit(child, inside, tree)
		}
	}
}

// refresh looks at each name in a folder, and reports whether it could. It returns the work tree of those names.
func (s *scanner) refresh(folder *node, path string, around *workTree) (tree *workTree, isFresh bool) {
	if folder.unreached = s.hasNoTimeFor(path); folder.unreached {
		return nil, false
	}
	dir, err := openFolder(path)
	if err == nil {
		defer dir.close()
		err = folder.list(path)
	}
	in := parent{path: path, tree: s.treeIn(folder, path, around), looksRebuildable: folder.looksRebuildable}
	for i := 0; i < len(folder.children) && err == nil; i++ {
		child := &folder.children[i]
		if mount, isMount := s.mountAt(path, child.Name); isMount {
			if child.updateMount(mount) {
				folder.Object = Hash{}
			}
			continue
		}
		now, failed := dir.statusOf(child.Name)
		if errors.Is(failed, fs.ErrNotExist) {
			*child, folder.listed, folder.Object = node{Entry: Entry{Name: child.Name}}, false, Hash{}
		} else if err = failed; err == nil && s.update(child, now, in) {
			folder.Object = Hash{}
		}
		if folder.unreached = s.hasNoTimeFor(path); folder.unreached {
			return nil, false
		}
	}
	if err != nil {
		*folder = node{Entry: Entry{Name: folder.Name}, changed: folder.changed, mark: folder.mark, isFolder: true}
		folder.leaveOut(Unreadable)
	}
	return in.tree, err == nil
}

// parent is the folder of the names that are being looked at.
type parent struct {
	path             string
	tree             *workTree
	looksRebuildable bool
}

// list gives a folder that has changed its present names, and keeps what is known of each.
func (n *node) list(path string) error {
	if n.listed {
		return nil
	}
	dir, err := files.OpenShared(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	slices.Sort(names)
	children := make([]node, len(names))
	for i, name := range names {
		if children[i].Name = name; n.child(name) != nil {
			children[i] = *n.child(name)
		}
	}
	n.children, n.listed, n.Object = children, true, Hash{}
	return err
}

// update reports whether the node has changed.
func (s *scanner) update(n *node, now status, in parent) bool {
	if isLeftover(n.Name, now) {
		return s.dropLeftover(n, now, in.path)
	}
	if n.Name == ".git" && now.kind == Folder {
		n.inode = now.inode
		return n.updateGit(filepath.Join(in.path, n.Name))
	}
	n.changed, n.mark, n.isFolder = now.changed, now.mark, now.kind == Folder
	n.inode = now.inode
	isSame := now.stamp == n.stamp && n.Kind != TooLarge
	// git may begin or cease to track a name that has not changed.
	dependsOnGit := n.looksRebuildable || in.looksRebuildable
	if isSame && !s.hasNewRules && !dependsOnGit {
		return false
	}
	path := filepath.Join(in.path, n.Name)
	n.looksRebuildable = in.looksRebuildable || looksRebuildable(path, now.kind)
	switch {
	case s.skips(path, now.kind):
		now.kind = Skipped
	case n.looksRebuildable && !s.isTracked(in.tree, path):
		now.kind = Skipped
	}
	if isSame && now.kind == n.Kind && n.isStored() {
		return false
	}
	earlier := n.children
	n.Entry, n.stamp = Entry{Name: n.Name, Kind: now.kind}, s.trusted(now)
	n.children, n.listed, n.unreached = nil, false, false
	switch {
	case now.kind == Folder:
		n.Mode, n.children = now.mode, earlier
	case now.kind == File:
		n.Mode, n.Size = now.mode, now.size
	case slices.Contains(s.ours, path):
		// What agentsh itself writes is no change.
	case now.kind.hasStamp():
		n.leaveOut(now.kind)
	}
	return true
}

// updateGit goes by the refs, since git is at work in its folder even when it only reads.
func (n *node) updateGit(path string) (hasChanged bool) {
	earlier, refs := n.Entry, refsIn(path, path)
	*n = node{Entry: Entry{Name: n.Name}, changed: refs.changed, mark: refs.mark, inode: n.inode, isFolder: true}
	n.leaveOut(Skipped)
	return n.Entry != earlier
}

func (s *scanner) skips(path string, kind Kind) bool {
	return isHistory(filepath.Base(path), kind) || slices.Contains(s.ours, path) || s.skip.Matches(path)
}

func looksRebuildable(path string, kind Kind) bool {
	fileType := map[Kind]fs.FileMode{Folder: fs.ModeDir, Link: fs.ModeSymlink}[kind]
	return kind.IsKnown() && places.IsRebuildable(path, fileType)
}

// HasChangedSince reports whether a name, or the folder that it has gone from, has changed after a time.
func HasChangedSince(path string, at time.Time) bool {
	if mountsAtFirst().IsShare(path) {
		return true // it must not be asked
	}
	now, err := statusOf(path)
	if err != nil {
		now, _ = statusOf(files.ExistingParent(path))
	}
	return now.changed >= at.UnixNano()
}
