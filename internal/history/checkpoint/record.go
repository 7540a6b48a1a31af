package checkpoint

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// How long a command may be held up, the first time that its project is recorded and later.
const (
	firstWait = 1800 * time.Millisecond
	laterWait = 440 * time.Millisecond
)

// SpareMemory is for work that no command waits for, or that stores manyFiles. By default Go lets
// the heap grow to twice what is in use, which at 150,000 files is over 100 MB.
func SpareMemory() { debug.SetGCPercent(15) }

const manyFiles = 50_000

// recorder takes one look at one project.
type recorder struct {
	*Store
	objectWriter
	project Project
	root    *node
	// isInDoubt: there was no time to check the index, as is needed after the system has started anew.
	isInDoubt bool
	// isTrusted: the note that it is true needs no renewal.
	isTrusted bool
	// hasOwnClock: the project lies on a file server, or may.
	hasOwnClock bool
	progress    func(done, of int)
	// named is the step's Named.
	named []string
	// unsaved is what the index is to be written with, or nil if that is up to date.
	unsaved *indexHeader
}

// indexHeader has the rules that a scan has gone by, and about the size of its index.
type indexHeader struct {
	rules uint64
	size  int
}

func (s *Store) recorder(sh shelf, project Project) *recorder {
	return &recorder{Store: s, objectWriter: objectWriter{shelf: sh}, project: project, progress: func(int, int) {}}
}

// rules changes with the settings that decide what is left out.
func (s *Store) rules() uint64 {
	sum := fnv.New64a()
	const edition = 3 // of what the scanner leaves out by itself
	fmt.Fprintf(sum, "%d %q", edition, s.Skip)
	return sum.Sum64()
}

// look returns the entry of the project's root. It starts from the index on a shelf.
func (r *recorder) look(indexed shelf) Entry {
	defer r.saveIndex()
	return r.scanAndStore(indexed, time.Time{})
}

// scanAndStore is look without saving the index, which takes a while in a large project.
// It stops at the deadline, unless that is zero.
func (r *recorder) scanAndStore(indexed shelf, deadline time.Time) Entry {
	root, rules, size := &node{}, uint64(0), 0
	if indexed != "" {
		root, rules, size = readIndex(indexed.of(r.project, "index"))
	}
	r.deadline = deadline
	if indexed != "" {
		r.checkIndex(indexed, root)
	}
	scanner := scanner{skip: r.Dirs.Skip(r.Skip), ours: r.ownFolders(), hasNewRules: rules != r.rules()}
	scanner.sweeps = r.shelf != ""
	scanner.urgent = foldersOnTheWayTo(r.named)
	scanner.git = repositoryOf(r.project, indexed, deadline)
	scanBy := deadline
	if !deadline.IsZero() {
		scanBy = deadline.Add(-time.Until(deadline) / 5) // what has been found needs some time too
	}
	scanner.scan(root, r.project.Path, scanBy)
	r.root = root
	r.hasOwnClock = scanner.isOnShare
	var used int64
	list := survey(root, "", nil, &used)
	if root.isStored() && !scanner.hasNewRules {
		r.noteTrust()
		return root.Entry
	}
	if len(list) > manyFiles {
		SpareMemory()
	}
	if r.shelf != "" {
		r.room.Store(max(r.halfOfDisk(r.shelf)-r.shelf.used(), 0))
	}
	if list = r.admit(list, used); !deadline.IsZero() {
		byUrgency(list, repositoryOf(r.project, indexed, deadline))
	}
	r.storeWithDatabases(list, deadline)
	sealed := r.seal(root)
	if r.shelf != "" {
		if !scanner.isLate.Load() {
			rules = r.rules()
		}
		r.unsaved = &indexHeader{rules, size + blockSize}
		r.shelf.noteUse(r.unnoted.Swap(0))
	}
	return sealed
}

func (r *recorder) saveIndex() {
	if r.unsaved != nil {
		_ = writeIndex(r.shelf.of(r.project, "index"), r.root, r.unsaved.rules, r.unsaved.size)
		r.noteTrust()
	}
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
	root := r.look(indexed)
	root.Mode = modeOf(project.Path)
	return Tree{root: root, store: s, shelf: indexed, dir: project.Path}
}

// Record adds a step to a project's log. It returns in time for a command that was about to start
// at the step's Time, whatever the tree or the disk, and reports whether it has left work for upkeep.
func (s *Store) Record(project Project, step Step) (needsUpkeep bool) {
	sh, err := s.writable(project)
	if err != nil {
		return false
	}
	wait := laterWait
	if !files.Exists(sh.of(project, "index")) {
		wait = firstWait
		s.keepReserve(sh)
	}
	step.begin(sh, project)
	// Whichever comes first writes the step: the scan, or the deadline.
	var once sync.Once
	write := func(step Step, root Entry, hasLeftWork bool) {
		once.Do(func() {
			step.setRoot(root)
			needsUpkeep = s.add(&step) == nil && (step.Missed > 0 || hasLeftWork)
		})
	}
	done := make(chan struct{})
	go func(step Step) {
		defer close(done)
		defer sh.share()()
		deadline := step.Time.Add(wait * 4 / 5)
		git := s.gitMeanwhile(sh, project, deadline)
		r := s.recorder(sh, project)
		r.named = step.Named
		root := r.scanAndStore(sh, deadline)
		step.setGit(git())
		step.SeesAll = !r.root.hidesAny()
		write(step, root, r.isInDoubt || r.leavesUncut.Load())
		r.saveIndex()
	}(step)
	select {
	case <-done:
	case <-time.After(time.Until(step.Time.Add(wait))):
		write(step, Entry{Kind: Missed}, true)
	}
	return needsUpkeep
}

// RecordWhole is Record for a restore, which can wait.
func (s *Store) RecordWhole(project Project, step Step) error {
	sh, err := s.writable(project)
	if err != nil {
		return err
	}
	defer sh.share()()
	step.begin(sh, project)
	git := s.gitMeanwhile(sh, project, time.Time{})
	r := s.recorder(sh, project)
	step.setRoot(r.look(sh))
	step.SeesAll = !r.root.hidesAny()
	step.setGit(git())
	return s.add(&step)
}
