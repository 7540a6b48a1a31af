package main

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/agentsh/agentsh/internal/files"
)

func (c *checkout) path(name string) string { return filepath.Join(c.root, filepath.FromSlash(name)) }

// lstat describes a path only if it lies behind real directories.
func (c *checkout) lstat(name string) fs.FileInfo {
	for _, dir := range parents(name) {
		if info, err := os.Lstat(c.path(dir)); err != nil || !info.IsDir() {
			return nil
		}
	}
	info, _ := os.Lstat(c.path(name))
	return info
}

// holds reports whether the work tree has this version of a file.
func (c *checkout) holds(name string, want entry) bool {
	info := c.lstat(name)
	if info == nil || info.IsDir() {
		return want == entry{}
	}
	var content []byte
	var err error
	switch isLink := info.Mode()&fs.ModeSymlink != 0; {
	case isLink != (want.mode == filemode.Symlink), !isLink && !info.Mode().IsRegular():
		return false
	case isLink:
		var target string
		target, err = os.Readlink(c.path(name))
		content = []byte(target)
	case (info.Mode()&0o100 != 0) != (want.mode == filemode.Executable) && c.setting("core", "", "filemode") != "false":
		return false
	default:
		content, err = os.ReadFile(c.path(name))
	}
	// core.autocrlf checks files out with other line endings.
	return err == nil && (plumbing.ComputeHash(plumbing.BlobObject, content) == want.hash ||
		plumbing.ComputeHash(plumbing.BlobObject, bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) == want.hash)
}

func (c *checkout) staged() (listing, error) {
	data, err := os.ReadFile(filepath.Join(c.gitDir, "index"))
	if err != nil {
		return nil, err
	}
	// index.skipHash leaves the checksum zero, which go-git rejects.
	if end := len(data) - sha1.Size; end > 0 && bytes.Equal(data[end:], make([]byte, sha1.Size)) {
		sum := sha1.Sum(data[:end])
		copy(data[end:], sum[:])
	}
	var decoded index.Index
	if err := index.NewDecoder(bytes.NewReader(data)).Decode(&decoded); err != nil {
		return nil, c.unsupported(fmt.Sprintf("using a kind of index that cannot be read (%v)", err))
	}
	entries := listing{}
	for _, e := range decoded.Entries {
		entries[e.Name] = entry{e.Mode, e.Hash}
	}
	return entries, nil
}

func encodeIndex(l listing) ([]byte, error) {
	// With no file times in it, git compares content once and fills them in.
	encoded := index.Index{Version: 2}
	for _, name := range l.paths() {
		encoded.Entries = append(encoded.Entries, &index.Entry{Name: name, Mode: l[name].mode, Hash: l[name].hash})
	}
	var data bytes.Buffer
	err := index.NewEncoder(&data).Encode(&encoded)
	return data.Bytes(), err
}

// requireUnchanged refuses unless each file, staged and on disk, is as one of
// the versions has it. Untracked files do not matter.
func (c *checkout) requireUnchanged(versions ...listing) error {
	staged, err := c.staged()
	if err != nil {
		return err
	}
	all := maps.Clone(staged)
	for _, version := range versions {
		maps.Copy(all, version)
	}
	var changed []string
	for _, name := range all.paths() {
		if !slices.ContainsFunc(versions, func(l listing) bool { return l[name] == staged[name] }) ||
			!slices.ContainsFunc(versions, func(l listing) bool { return c.holds(name, l[name]) }) {
			changed = append(changed, name)
		}
	}
	if len(changed) > 0 {
		return fmt.Errorf("%s has local changes; stash or undo them, and try again:\n  %s", c.root, strings.Join(changed, "\n  "))
	}
	return nil
}

// requireRoom refuses if going from old to next would overwrite something that
// git does not track, or would fail part-way.
func (c *checkout) requireRoom(old, next listing) error {
	for _, name := range differing(old, next) {
		if dir := files.ExistingParent(c.path(name)); !writableDir(dir) {
			return fmt.Errorf("%s cannot be written; make it writable, and try again", dir)
		}
		if _, wanted := next[name]; !wanted {
			continue
		}
		if obstacle := c.obstacle(name, old); obstacle != "" {
			return fmt.Errorf("%s is in the way of a new file, and git does not track it; move it away, and try again", c.path(obstacle))
		}
	}
	return nil
}

// writableDir is true of a file too, which is an obstacle or about to go.
func writableDir(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && (!info.IsDir() || info.Mode()&0o200 != 0 && files.MayWrite(dir))
}

func (c *checkout) obstacle(name string, tracked listing) (found string) {
	for _, dir := range parents(name) {
		if info := c.lstat(dir); info != nil && !info.IsDir() && tracked[dir] == (entry{}) {
			return dir
		}
	}
	if c.lstat(name) == nil {
		return ""
	}
	_ = filepath.WalkDir(c.path(name), func(path string, d fs.DirEntry, err error) error {
		if inside, _ := filepath.Rel(c.root, path); err != nil || !d.IsDir() && tracked[filepath.ToSlash(inside)] == (entry{}) {
			found = inside
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// differing returns the paths at which two listings differ.
func differing(old, next listing) []string {
	all := maps.Clone(old)
	maps.Copy(all, next)
	return slices.DeleteFunc(all.paths(), func(name string) bool { return old[name] == next[name] })
}
