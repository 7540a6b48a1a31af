package checkpoint

import (
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/files"
)

// This file completes the checkpoints that had to be cut short.

// TakeUpkeep reports whether no other process is at that. On a file system without locks it cannot tell.
func (s *Store) TakeUpkeep() (release func(), isOurs bool) {
	for _, sh := range s.shelves() {
		only := flock.New(sh.path("upkeep"))
		if isOurs, err := only.TryLock(); err == nil {
			return func() { _ = only.Close() }, isOurs
		}
	}
	return func() {}, true
}

// Finish completes them all, and checks each index that is in doubt. It reports whether there were any.
func (s *Store) Finish() (hadWork bool) {
	for _, sh := range s.shelves() {
		for _, project := range sh.projects() {
			if s.finish(sh, project) {
				hadWork = true
			} else if s.isActive(sh, project) && !s.trustsIndex(sh, project) {
				s.lookAgain(sh, project)
			}
		}
	}
	return hadWork
}

// isActive is true of a project in which a command has just been recorded.
func (s *Store) isActive(sh shelf, project Project) bool {
	return sh.hasSteps(project) && !isOlder(sh.of(project, "steps"), time.Minute) && files.Exists(sh.of(project, "index"))
}

func (s *Store) lookAgain(sh shelf, project Project) {
	defer sh.share()()
	s.recorder(sh, project).look(sh)
}

// HasUnfinished reports whether the newest step of any project is one for Finish.
func (s *Store) HasUnfinished() bool {
	for _, sh := range s.shelves() {
		for _, project := range sh.projects() {
			for step := range sh.log(project) {
				if step.isUnfinished() && files.MayWrite(sh.of(project, "steps")) {
					return true
				}
				break
			}
		}
	}
	return false
}

func (s *Step) isUnfinished() bool { return s.Missed > 0 && !s.Finished && !s.IsExpired }

// Finished returns a step as whole as it can be. A sandbox may have ended the process that was to see to that.
func (s *Store) Finished(step *Step) *Step {
	if !step.isUnfinished() {
		return step
	}
	// Even if that finds no work, another process may have done it since the step was read.
	s.finish(step.shelf, step.Project)
	return append(s.Find(step.ID), step)[0]
}

// finish completes a project's partial steps from the files that have not changed since. It reports whether there were any.
func (s *Store) finish(sh shelf, project Project) (hadWork bool) {
	defer sh.share()()
	open := slices.DeleteFunc(sh.steps(project), func(step *Step) bool { return !step.isUnfinished() })
	if len(open) == 0 {
		return false
	}
	r := s.recorder(sh, project)
	r.look(sh)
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
	isUnchanged := r.isUnchangedSince(then, now, at)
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
