package history

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/keep"
)

// rename is a project's folder that has got another path.
type rename struct {
	from, to string
	// The entries of that project were made between these times. The second is zero while the old path is free.
	born, succeeded time.Time
}

func (h *History) renames() (list []rename) {
	for _, project := range h.Checkpoints.Projects() {
		for _, from := range h.Checkpoints.EarlierPaths(project) {
			succeeded := files.BirthOf(from).Time
			if !succeeded.IsZero() {
				succeeded = h.successionOf(project, from)
			}
			list = append(list, rename{from, project.Path, files.BirthOf(project.Path).Time, succeeded})
		}
	}
	return list
}

// successionOf returns the earliest time at which the folder that stands at a path can have followed a project there.
// Its birth is too early if it was made elsewhere, and then renamed.
func (h *History) successionOf(earlier Project, path string) time.Time {
	birth, lastSeen := files.BirthOf(path).Time, h.Checkpoints.LastSeenAt(earlier, path)
	if lastSeen.After(birth) {
		return lastSeen
	}
	return birth
}

func (r rename) concerns(e *keep.Entry) bool {
	isInside := func(path string) bool { return files.Within(path, r.from) }
	switch {
	case e.Time.Before(r.born), !r.succeeded.IsZero() && e.Time.After(r.succeeded):
		return false
	case isInside(string(e.Dir)):
		return true
	}
	return slices.ContainsFunc(e.AllPaths(), isInside)
}

func follow(e *keep.Entry, renames []rename) {
	if at := slices.IndexFunc(renames, func(r rename) bool { return r.concerns(e) }); at >= 0 {
		e.Follow(renames[at].from, renames[at].to)
	}
}

// entries yields all, newest first, with their paths as they are called now.
func (h *History) entries(damaged func(error)) iter.Seq[*keep.Entry] {
	renames := h.renames()
	return func(yield func(*keep.Entry) bool) {
		for e, err := range h.Entries.Entries {
			if err != nil {
				damaged(err)
				continue
			}
			follow(e, renames)
			if !yield(e) {
				return
			}
		}
	}
}

// ownerTest returns a test of whether an entry has lost something of the project,
// or was made in it and has lost something that is no other's.
func (v *view) ownerTest() func(*keep.Entry) bool {
	root := v.project.Path
	var since time.Time
	for _, other := range v.Checkpoints.Projects() {
		if other.Key == v.project.Key || !v.hasHadPath(other, root) {
			continue
		}
		if succeeded := v.successionOf(other, root); succeeded.After(since) {
			since = succeeded
		}
	}
	return func(e *keep.Entry) bool {
		paths := e.AllPaths()
		for _, r := range e.Git {
			paths = append(paths, string(r.Root))
		}
		wasMadeHere := files.Within(string(e.Dir), root)
		switch {
		case slices.ContainsFunc(paths, func(path string) bool { return files.Within(root, path) }):
			return true
		case e.Time.Before(since) && !e.HasFollowedTo(root):
			return false
		case len(paths) == 0:
			return wasMadeHere
		}
		return slices.ContainsFunc(paths, func(path string) bool {
			isClaimed := wasMadeHere || files.Within(path, root)
			return isClaimed && !v.isInAnother(v.project, e, path)
		})
	}
}

// isInAnother reports whether a path of an entry lies in a repository that is no part of the project.
func (h *History) isInAnother(project Project, e *keep.Entry, path string) bool {
	repository := h.Dirs.RepositoryOf(path)
	switch {
	case e.Watched != nil:
		return false // a startup file is everybody's, also if it leads into a repository of dotfiles
	case project.Path == "", repository == "", repository == project.Path, files.Within(project.Path, path):
		return false
	case !files.Within(repository, project.Path):
		return true
	case h.Dirs.RepositoryOf(project.Path) != "":
		return checkoutOf(repository) != "" // a submodule is a part of its repository
	}
	// A folder that only holds repositories has no claim on what was done from within one.
	return files.Within(string(e.Dir), repository)
}

// touches reports whether an entry names a path, something in it, or a folder around it.
func touches(e *keep.Entry, path string) bool {
	return slices.ContainsFunc(e.AllPaths(), func(held string) bool {
		return files.Within(held, path) || files.Within(path, held)
	})
}

// AllEntries returns at most so many of any project, newest first. A path that is not empty picks those that touch it.
func (h *History) AllEntries(path string, most int) (list []*keep.Entry, damage error) {
	for e := range h.entries(func(err error) { damage = errors.Join(damage, err) }) {
		if len(list) == most {
			break
		}
		if path == "" || touches(e, path) {
			list = append(list, e)
		}
	}
	return list, damage
}
