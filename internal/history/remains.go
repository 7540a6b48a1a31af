package history

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// This file finds the bytes of a path that is being forgotten under other names, as after a `cp` or an `mv`.

// remains names each place that still holds them once the erasure is done, or returns nil.
func (h *History) remains(e *erasure, here Project) error {
	secret := h.versionsIn(e)
	others, goes := map[string]bool{}, e.takes()
	for _, project := range h.Checkpoints.Projects() {
		h.Checkpoints.EachVersion(project, func(name string, version checkpoint.Entry) {
			if path := filepath.Join(project.Path, name); secret.has(version.Size, version.Object) && !goes(path) {
				others[path] = true
			}
		})
	}
	for entry := range h.entries(ignoreDamage) {
		if e.hasEntry(entry) {
			continue
		}
		for _, c := range entry.Copies() {
			mayBeCopy := c.IsFile() && secret.sizes[c.Info.Size()] && !files.Within(c.Path, e.path)
			if mayBeCopy && secret.has(c.Info.Size(), hashOf(c)) {
				others[c.Path] = true
			}
		}
		for _, c := range entry.Changes() {
			path, place := string(c.Path), entry.PlaceOfResult(string(c.Path))
			hash, _ := checkpoint.HashOf(place)
			if !files.Within(path, e.path) && secret.has(checkpoint.StatusOf(place).Size, hash) {
				others[path] = true
			}
		}
	}
	var errs []error
	if target := places.Real("", e.path); e.path != "" && target != e.path && h.knowsPath(target) {
		others[target] = true // the path is a link to it
	}
	for _, path := range slices.Sorted(maps.Keys(others)) {
		forget := cmdline.Quote([]string{"agentsh", "undo", "--forget", path})
		if here.Path == "" || !files.Within(path, here.Path) {
			forget += " --all"
		}
		const text = "the same bytes remain as %s; to delete those too, run: %s"
		errs = append(errs, fmt.Errorf(text, h.Show(path), names.Show(forget)))
	}
	for _, entry := range h.packsWith(e) {
		const text = "it may remain in what entry %s has kept of git (`%s`); " +
			"to delete that too, run: agentsh undo --forget %[1]s"
		errs = append(errs, fmt.Errorf(text, entry.ID, names.Show(entry.Command)))
	}
	for _, err := range h.Entries.Entries {
		errs = append(errs, err) // a damaged entry may hold anything
	}
	return errors.Join(errs...)
}

// takes returns a test of whether the erasure takes the versions of a path out of the checkpoints.
func (e *erasure) takes() func(path string) bool {
	own := pathSet{}
	own.add(e.path)
	if e.isOfEntry {
		own.add(e.entries[0].AllPaths()...)
	}
	delete(own, "")
	return own.has
}

func (e *erasure) hasEntry(entry *keep.Entry) bool {
	return slices.ContainsFunc(e.entries, func(other *keep.Entry) bool { return other.ID == entry.ID })
}

// contents is the versions of some files.
type contents struct {
	hashes map[checkpoint.Hash]bool
	sizes  map[int64]bool
}

func (c contents) has(size int64, hash checkpoint.Hash) bool { return size > 0 && c.hashes[hash] }

func (h *History) versionsIn(e *erasure) contents {
	found := contents{map[checkpoint.Hash]bool{}, map[int64]bool{}}
	for _, project := range h.Checkpoints.Projects() {
		if !files.Within(project.Path, e.path) && !files.Within(e.path, project.Path) {
			continue
		}
		h.Checkpoints.EachVersion(project, func(name string, version checkpoint.Entry) {
			if files.Within(filepath.Join(project.Path, name), e.path) {
				found.hashes[version.Object], found.sizes[version.Size] = true, true
			}
		})
	}
	for _, entry := range slices.Concat(e.entries, e.trimmed) {
		for _, c := range entry.Copies() {
			if c.IsFile() && (e.isOfEntry || files.Within(c.Path, e.path)) {
				found.hashes[hashOf(c)], found.sizes[c.Info.Size()] = true, true
			}
		}
	}
	return found
}

func hashOf(c *keep.Copy) checkpoint.Hash {
	hash, _ := checkpoint.HashOf(c.Kept)
	return hash
}

// contentOf returns the hash of each file that an entry holds, by its path.
func contentOf(e *keep.Entry) map[string]checkpoint.Hash {
	hashes := map[string]checkpoint.Hash{}
	for _, c := range e.Copies() {
		if c.IsFile() {
			hashes[c.Path] = hashOf(c)
		}
	}
	return hashes
}

// packsWith returns the entries that stay, and whose commits, stashes or staged files may have the erasure's path.
func (h *History) packsWith(e *erasure) (list []*keep.Entry) {
	mayHold := func(r effect.Repository) bool {
		isStaged := func(s effect.Staged) bool {
			return files.Within(filepath.Join(string(r.Root), string(s.Path)), e.path)
		}
		hasTrees := len(r.Refs)+len(r.Objects) > 0
		return slices.ContainsFunc(r.Staged, isStaged) || (hasTrees && files.Within(e.path, string(r.Root)))
	}
	for entry := range h.entries(ignoreDamage) {
		if e.path != "" && !e.hasEntry(entry) && slices.ContainsFunc(entry.Git, mayHold) {
			list = append(list, entry)
		}
	}
	return list
}
