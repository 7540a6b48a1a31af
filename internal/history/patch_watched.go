package history

import (
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/history/watch"
)

// This file shows the changes of watched files. They may hold secrets, so each has a text only if it is asked for.

// watchedPaths returns those that some entries have seen change, each once.
func watchedPaths(entries []*keep.Entry) (paths []string) {
	for _, e := range entries {
		for _, c := range e.Changes() {
			paths = append(paths, string(c.Path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// withWatched adds to the real paths of a row's changes those of its watched files.
func withWatched(paths []string, entries []*keep.Entry) []string {
	for _, path := range watchedPaths(entries) {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// WatchedIn returns the changes that some entries, newest first, have of the paths that were typed in dir.
// It also returns the paths that are none of those.
func (h *History) WatchedIn(entries []*keep.Entry, dir string, typed []string) (
	list []patch.FileChange, rest []string,
) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *keep.Entry) bool { return e.Watched == nil })
	for _, word := range typed {
		count := len(list)
		for _, path := range watch.RealPaths(h.Resolve(dir, word)) {
			if changes := changesOf(path, entries); len(changes) > 0 {
				list = append(list, h.fileChange(path, changes))
			}
		}
		if len(list) == count {
			rest = append(rest, word)
		}
	}
	return list, rest
}

func (h *History) fileChange(path string, changes []watchedChange) patch.FileChange {
	newest, oldest := changes[0], changes[len(changes)-1]
	after := newest.entry.PlaceOfResult(path)
	switch {
	case newest.After == "":
		after = ""
	case watch.Version(path) == newest.After:
		after = path
	}
	return patch.OfFiles(h.Dirs.Abbreviate(path), oldest.entry.PlaceOf(path), after)
}

// WatchedSince is WatchedIn for a diff from one time to another, or for a zero one to now. It passes over the
// paths of the project of dir. Each file is compared whole, whoever has changed it.
func (h *History) WatchedSince(from, to time.Time, dir string, typed []string) (
	list []patch.FileChange, rest []string,
) {
	for _, word := range typed {
		count, chain := len(list), watch.RealPaths(h.Resolve(dir, word))
		isWatched := false
		for _, path := range chain {
			before, wasSeen := h.versionAt(from, path)
			after := path
			if !to.IsZero() {
				after, _ = h.versionAt(to, path)
			}
			isWatched = isWatched || wasSeen || h.Watched.Holds(path) > 0
			if watch.Version(before) != watch.Version(after) {
				list = append(list, patch.OfFiles(h.Dirs.Abbreviate(path), before, ifThere(after)))
			}
		}
		if !isWatched || isInAny(chain[0], []string{h.ProjectOf(dir).Path}) {
			list, rest = list[:count], append(rest, word)
		}
	}
	return list, rest
}

// versionAt returns the place of what a path held at a time, or "" for nothing. That is in the
// first entry since that has it, and else at the path itself.
func (h *History) versionAt(at time.Time, path string) (place string, isInEntry bool) {
	for _, e := range slices.Backward(h.Entries.Since(at)) {
		if e.Holds(path) || slices.Contains(e.AllPaths(), path) {
			return e.PlaceOf(path), true
		}
	}
	return ifThere(path), false
}

func ifThere(path string) string {
	if watch.Version(path) == "" {
		return ""
	}
	return path
}

// Times returns when the moment is, and when what is compared with it is, which is zero for now.
func (m *Moment) Times() (from, to time.Time) {
	if m.until != nil {
		to = m.until.Time
	}
	if !m.since.IsZero() {
		return m.since, to
	}
	return m.Step.Time, to
}
