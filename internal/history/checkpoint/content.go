package checkpoint

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// pending is a file or a link whose content has yet to be stored.
type pending struct {
	*node
	// dir is its folder, from the project's root, with slashes and a final one.
	dir  string
	rank int
	// worth is known only if not all of the files fit.
	worth Worth
}

// survey returns the pending files below a folder, and adds the space of the others to used.
// A folder that holds anything new needs a new listing.
func survey(folder *node, dir string, list []pending, used *int64) []pending {
	if folder.unreached {
		folder.Object = Hash{}
		return list
	}
	for i := range folder.children {
		child := &folder.children[i]
		switch {
		case child.Kind == Folder:
			list = survey(child, dir+child.Name+"/", list, used)
		case child.HasContent() && child.isStored():
			*used += onDisk(child.Size)
		case child.HasContent():
			list = append(list, pending{node: child, dir: dir})
		}
		if child.Kind.IsKnown() && !child.isStored() || child.Kind == Unreadable && child.stamp == 0 {
			folder.Object = Hash{}
		}
	}
	return list
}

// byUrgency sorts the files for when time may run out. Work that is in no commit goes first,
// and of that, what lies deep in a build's output last.
func byUrgency(list []pending, git repository) {
	const few = 100
	if len(list) < few && !slices.ContainsFunc(list, func(p pending) bool { return p.Size > small }) {
		return
	}
	const large, committed = 1000, 2000
	git.deadline = time.Now().Add(time.Until(git.deadline) / 3) // storing matters more than its order
	tracked := git.filesAsAdded()
	for i, p := range list {
		was, isTracked := tracked[p.dir+p.Name]
		switch {
		case isTracked && was.matches(p.node):
			list[i].rank = committed
		case !isTracked:
			list[i].rank = 1 + strings.Count(p.dir, "/")
		}
		if p.Size > small {
			list[i].rank += large
		}
	}
	slices.SortStableFunc(list, func(a, b pending) int { return a.rank - b.rank })
}

// stored is what became of a pending file.
type stored struct {
	at     int
	object Hash
	size   int64
	// now is its status after it was read.
	now status
	// wasSettled: it was read so long after its last change that any further one would show in now.
	wasSettled bool
	err        error
}

// storeContent returns at the deadline, unless that is zero, whatever the disk is doing.
// So the workers get copies of what they need, and only this function changes nodes.
func (r *recorder) storeContent(list []pending, deadline time.Time) {
	type job struct {
		at    int
		path  string
		entry Entry
		seen  status
	}
	jobs, results, late := make(chan job), make(chan stored, runtime.NumCPU()+2), (<-chan time.Time)(nil)
	defer close(jobs)
	if !deadline.IsZero() {
		late = time.After(time.Until(deadline))
	}
	for range min(cap(results), len(list)) {
		go func() {
			for j := range jobs {
				result := stored{at: j.at}
				if deadline.IsZero() && j.entry.Size > small && !r.hasOwnClock {
					result.wasSettled = awaitTick(j.seen)
				}
				result.object, result.size, result.err = r.putFile(j.path, j.entry)
				result.now, _ = statusOf(j.path)
				results <- result
			}
		}()
	}
	for sent, done := 0, 0; done < len(list); {
		var next job
		var toWorker chan<- job
		if sent < len(list) && sent-done < cap(results) {
			p := list[sent]
			next = job{sent, filepath.Join(r.project.Path, p.dir, p.Name), p.Entry, status{changed: p.changed}}
			toWorker = jobs
		}
		select {
		case toWorker <- next:
			sent++
		case result := <-results:
			list[result.at].take(result)
			done++
			r.progress(done, len(list))
		case <-late:
			return
		}
	}
}

// awaitTick waits a moment for a large file that a command has only just written. The next checkpoint
// could otherwise not trust its stamp, and would read it all again, at 1.5 ms a MB.
func awaitTick(seen status) (isSettled bool) {
	if !seen.isSettledAt(time.Now()) {
		time.Sleep(tick)
	}
	return seen.isSettledAt(time.Now())
}

func (n *node) take(result stored) {
	// A file that is being cut short has its new size before its new time.
	isSteady := result.now.changed == n.changed && (n.Kind != File || result.now.size == n.Size && (result.err != nil || result.size == n.Size))
	switch {
	case errors.Is(result.err, errNoRoom):
		n.leaveOut(TooLarge)
	case errors.Is(result.err, fs.ErrNotExist):
		n.Kind, n.stamp = Absent, 0
	case result.err != nil:
		n.leaveOut(Unreadable)
	default:
		n.Object, n.Size = result.object, result.size
		if result.wasSettled {
			n.stamp = result.now.stamp
		}
	}
	if !isSteady {
		n.stamp, n.changed = 0, time.Now().UnixNano()
	}
}

// seal stores the listings that are new, and returns the node's entry for its own folder's.
func (r *recorder) seal(n *node) Entry {
	switch {
	case n.isStored() || !n.Kind.IsKnown() || n.Kind == Absent:
		return n.Entry
	case n.Kind != Folder || n.unreached:
		return r.missedEntry(n)
	}
	var entries []Entry
	hasAny := false
	for i := range n.children {
		if e := r.seal(&n.children[i]); e.Kind != Absent {
			entries, hasAny = append(entries, e), hasAny || e.Kind != Missed
		}
	}
	// Time is up, and a listing of nothing but names is not worth any more of it.
	if len(entries) > 0 && !hasAny && !r.hasOwnClock {
		return Entry{Name: n.Name, Kind: Missed}
	}
	sealed := r.putListing(n.Entry, n.withWholeDatabases(entries))
	if sealed.missed() == 0 {
		n.Entry = sealed
	}
	return sealed
}

// putListing returns the entry of a folder that holds these, or a Missed one if that cannot be stored.
func (r *recorder) putListing(folder Entry, entries []Entry) Entry {
	object, err := r.put(encodeListing(entries))
	if err != nil {
		return Entry{Name: folder.Name, Kind: Missed}
	}
	if r.shelf == "" {
		r.remember(object, entries)
	}
	folder.Object, folder.Size = object, 0
	for _, e := range entries {
		folder.Size += e.missed()
	}
	return folder
}

// hidesAny reports whether a change below a folder could go unseen. That of a file or of .git is told by its mark.
func (n *node) hidesAny() bool {
	for i := range n.children {
		child := &n.children[i]
		isLeftOut := child.isFolder && child.Kind != Folder
		if (isLeftOut && child.Name != ".git") || child.hidesAny() {
			return true
		}
	}
	return false
}
