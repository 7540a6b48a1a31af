package checkpoint

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// How long a command may be held up, the first time that its project is recorded and later.
const (
	firstWait = 1800 * time.Millisecond
	laterWait = 440 * time.Millisecond
)

// recorder takes one look at one project.
type recorder struct {
	*Store
	objectWriter
	project  Project
	root     *node
	progress func(done, of int)
}

func (s *Store) recorder(sh shelf, project Project) *recorder {
	return &recorder{Store: s, objectWriter: objectWriter{shelf: sh}, project: project, progress: func(int, int) {}}
}

// rules changes with the settings that decide what is left out.
func (s *Store) rules() uint64 {
	sum := fnv.New64a()
	const edition = 2 // of what the scanner leaves out by itself
	fmt.Fprintf(sum, "%d %q", edition, s.Skip)
	return sum.Sum64()
}

// look returns the entry of the project's root. It starts from the index on a shelf, and stops at the deadline unless that is zero.
func (r *recorder) look(indexed shelf, deadline time.Time) Entry {
	root, rules, size := &node{}, uint64(0), 0
	if indexed != "" {
		root, rules, size = readIndex(indexed.of(r.project, "index"))
	}
	// Whoever has emptied the store has taken all that the index vouches for.
	if root.isStored() && !files.Exists(indexed.object(root.Object)) {
		root = &node{}
	}
	scanner := scanner{skip: r.Dirs.Skip(r.Skip), ours: r.ownFolders(), hasNewRules: rules != r.rules()}
	scanner.git = repositoryOf(r.project, indexed, deadline)
	scanBy := deadline
	if !deadline.IsZero() {
		scanBy = deadline.Add(-time.Until(deadline) / 5) // what has been found needs some time too
	}
	scanner.scan(root, r.project.Path, scanBy)
	r.root = root
	var used int64
	list := survey(root, "", nil, &used)
	if root.isStored() && !scanner.hasNewRules {
		return root.Entry
	}
	if list = r.admit(list, used); !deadline.IsZero() {
		byUrgency(list, repositoryOf(r.project, indexed, deadline))
	}
	r.storeContent(list, deadline)
	sealed := r.seal(root)
	if r.shelf != "" {
		if !scanner.isLate.Load() {
			rules = r.rules()
		}
		_ = writeIndex(r.shelf.of(r.project, "index"), root, rules, size+blockSize)
		r.shelf.noteUse(r.added.Load())
	}
	return sealed
}

func (r *recorder) ownFolders() []string {
	ours := []string{places.Real("", r.Dirs.State)}
	for _, temp := range r.Dirs.Temps() {
		ours = append(ours, filepath.Dir(files.Spare(temp, r.Dirs.Home)))
	}
	return ours
}

// Present returns a project's files as they are, and stores nothing.
func (s *Store) Present(project Project) Tree {
	indexed := s.indexedShelf(project)
	r := s.recorder("", project)
	return Tree{root: r.look(indexed, time.Time{}), store: s, shelf: indexed, dir: project.Path}
}

// Record adds a step to a project's log. It returns in time for a command that was about to start
// at the step's Time, whatever the tree or the disk, and reports whether the step is yet to be finished.
func (s *Store) Record(project Project, step Step) (isPartial bool) {
	sh, err := s.writable(project)
	if err != nil {
		return false
	}
	wait := laterWait
	if !files.Exists(sh.of(project, "index")) {
		wait = firstWait
	}
	step.begin(sh, project)
	// Whichever comes first writes the step: the scan, or the deadline.
	var once sync.Once
	write := func(step Step, root Entry) {
		once.Do(func() {
			step.setRoot(root)
			isPartial = step.write() == nil && step.Missed > 0
		})
	}
	done := make(chan struct{})
	go func(step Step) {
		defer close(done)
		defer sh.share()()
		deadline := step.Time.Add(wait * 4 / 5)
		head := repositoryOf(project, sh, deadline).headMeanwhile()
		r := s.recorder(sh, project)
		root := r.look(sh, deadline)
		step.Head = head()
		step.SeesAll = !r.root.hidesAny()
		write(step, root)
	}(step)
	select {
	case <-done:
	case <-time.After(time.Until(step.Time.Add(wait))):
		write(step, Entry{Kind: Missed})
	}
	return isPartial
}

// RecordWhole is Record for a restore, which can wait.
func (s *Store) RecordWhole(project Project, step Step) error {
	sh, err := s.writable(project)
	if err != nil {
		return err
	}
	defer sh.share()()
	step.begin(sh, project)
	step.Head = s.Head(project)
	r := s.recorder(sh, project)
	step.setRoot(r.look(sh, time.Time{}))
	step.SeesAll = !r.root.hidesAny()
	return step.write()
}

// Upkeep finishes the checkpoints that had to be cut short, and prunes. Nobody waits for it.
func (s *Store) Upkeep() {
	for _, sh := range s.shelves() {
		// One at a time is enough. It goes on for as long as commands leave it work.
		only := flock.New(sh.path("upkeep"))
		if isOurs, _ := only.TryLock(); !isOurs {
			continue
		}
		for again := true; again; {
			s.prune(sh)
			again = false
			for _, project := range sh.projects() {
				again = s.finish(sh, project) || again
			}
		}
		_ = only.Close()
	}
}

// Finished returns a step as whole as it can be. A sandbox may have ended the process that was to see to that.
func (s *Store) Finished(step *Step) *Step {
	if step.Missed == 0 || step.Finished || !s.finish(step.shelf, step.Project) {
		return step
	}
	return append(s.Find(step.ID), step)[0]
}

// IsPruningDue reports whether Upkeep has any of that to do.
func (s *Store) IsPruningDue() bool { return slices.ContainsFunc(s.shelves(), s.isPruningDue) }

// finish completes a project's partial steps from the files that have not changed since. It reports whether there were any.
func (s *Store) finish(sh shelf, project Project) (hadWork bool) {
	defer sh.share()()
	open := slices.DeleteFunc(sh.steps(project), func(step *Step) bool { return step.Missed == 0 || step.Finished || step.IsExpired })
	if len(open) == 0 {
		return false
	}
	r := s.recorder(sh, project)
	r.look(sh, time.Time{})
	for _, step := range open {
		step.setRoot(r.complete(s.TreeOf(step), step.root(), r.root, step.Time))
		if step.Finished = true; step.write() != nil {
			return false
		}
	}
	return true
}

// complete fills in what was missed of an entry at a time. A name that has changed since stays missed.
func (r *recorder) complete(tree Tree, then Entry, now *node, at time.Time) Entry {
	if then.missed() == 0 || now == nil {
		return then
	}
	isUnchanged := now.changed < at.UnixNano()
	var entries []Entry
	switch {
	case then.Kind == Folder:
		entries = slices.Clone(tree.list(then))
	case now.Kind == Folder:
		for _, child := range now.children {
			entries = append(entries, Entry{Name: child.Name, Kind: Missed})
		}
		if then = now.Entry; !isUnchanged {
			entries = append(entries, more)
		}
	case isUnchanged && now.Kind != Absent:
		return r.seal(now)
	case now.Kind == Skipped:
		return now.sinceChanged()
	default:
		return then
	}
	for i, e := range entries {
		entries[i] = r.complete(tree, e, now.child(e.Name), at)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return r.putListing(then, entries)
}
