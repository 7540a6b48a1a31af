package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/agentsh/agentsh/internal/files"
)

// journal is written before the first file of the checkout changes, and deleted
// after the last. A newer updater may have to read it, so its fields must stay.
type journal struct {
	Branch, Tracking plumbing.ReferenceName
	Old, New         string
	Stage            string // the name of the folder in bin/ that holds the new binaries
	Subjects         []string
}

func (u *Updater) scratch() string     { return filepath.Join(u.gitDir, "agentsh-update") }
func (u *Updater) journalPath() string { return filepath.Join(u.scratch(), "journal") }

func (u *Updater) refPath(name plumbing.ReferenceName) string {
	return filepath.Join(u.commonDir, filepath.FromSlash(name.String()))
}

func (u *Updater) step() {
	if u.Step != nil {
		u.Step()
	}
}

// move renames a file once its content is safely on disk.
func (u *Updater) move(from, to string) error {
	if info, err := os.Lstat(from); err == nil && info.Mode().IsRegular() {
		file, err := os.Open(from)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	u.step()
	return nil
}

// takeLocks locks the index, the tracking ref and the branch: the order in which they move.
func (u *Updater) takeLocks(j *journal, next listing) error {
	index, err := encodeIndex(next)
	if err != nil {
		return err
	}
	err = u.lock(filepath.Join(u.gitDir, "index"), index)
	for _, ref := range []plumbing.ReferenceName{j.Tracking, j.Branch} {
		if err == nil && ref != "" {
			err = u.lock(u.refPath(ref), []byte(j.New+"\n"))
		}
	}
	return err
}

// commit makes the update, with the locks held. Every step can be repeated.
func (u *Updater) commit(j *journal, objects storer.EncodedObjectStorer, old, next listing) error {
	stage := u.path("bin/" + j.Stage)
	changed := differing(old, next)
	for _, name := range changed {
		if _, stays := next[name]; !stays {
			if err := u.remove(name); err != nil {
				return err
			}
		}
	}
	for _, name := range changed {
		if file, stays := next[name]; stays && !u.holds(name, file) {
			if err := u.replace(name, file, objects, filepath.Join(stage, "file")); err != nil {
				return err
			}
		}
	}
	for _, name := range binaries {
		// Renaming over a running binary works, where writing to it does not.
		if err := u.move(filepath.Join(stage, "bin", name), u.path("bin/"+name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, target := range u.locked {
		if err := u.move(target+".lock", target); err != nil {
			return err
		}
	}
	u.logMove(j)
	if u.Installed != nil {
		u.Installed()
	}
	u.step()
	return os.Remove(u.journalPath())
}

// remove deletes a file, and the folders that this leaves empty.
func (u *Updater) remove(name string) error {
	if info := u.lstat(name); info != nil && !info.IsDir() {
		if err := os.Remove(u.path(name)); err != nil {
			return err
		}
		u.step()
	}
	for _, dir := range slices.Backward(parents(name)) {
		if info := u.lstat(dir); info != nil && (!info.IsDir() || os.Remove(u.path(dir)) != nil) {
			break
		}
	}
	return nil
}

func (u *Updater) replace(name string, file entry, objects storer.EncodedObjectStorer, temp string) error {
	_ = os.Remove(temp)
	if err := file.create(objects, temp); err != nil {
		return err
	}
	removeEmptyDirs(u.path(name))
	if err := os.MkdirAll(filepath.Dir(u.path(name)), 0o777); err != nil {
		return err
	}
	return u.move(temp, u.path(name))
}

// removeEmptyDirs clears away a tree that holds nothing but directories.
func removeEmptyDirs(path string) {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		removeEmptyDirs(filepath.Join(path, entry.Name()))
	}
	_ = os.Remove(path)
}

// logMove keeps the reflogs whole, so that `git reset @{1}` takes the update back.
func (u *Updater) logMove(j *journal) {
	line := fmt.Sprintf("%s %s agentsh <agentsh@localhost> %d +0000\tagentsh update: Fast-forward\n", j.Old, j.New, time.Now().Unix())
	for _, log := range []string{filepath.Join(u.gitDir, "logs/HEAD"), filepath.Join(u.commonDir, "logs", j.Branch.String())} {
		if file, err := os.OpenFile(log, os.O_WRONLY|os.O_APPEND, 0); err == nil {
			_, _ = file.WriteString(line)
			_ = file.Close()
		}
	}
}

func (u *Updater) writeJournal(j *journal) error {
	data, err := json.Marshal(j)
	if err == nil {
		err = files.Write(u.journalPath(), data, 0o644)
	}
	u.step()
	return err
}

// readJournal returns the interrupted update, or nil if there is none or the
// user has moved the branch since.
func (u *Updater) readJournal() *journal {
	var j journal
	if data, err := files.Read(u.journalPath()); err != nil || json.Unmarshal(data, &j) != nil {
		return nil
	}
	head, err := u.repo.Head()
	if err != nil || head.Name() != j.Branch || !slices.Contains([]string{j.Old, j.New}, head.Hash().String()) {
		return nil
	}
	return &j
}

// resume finishes an interrupted update, if every file is still its old or its new self.
func (u *Updater) resume(j *journal) error {
	old, err := list(u.repo.Storer, plumbing.NewHash(j.Old))
	if err != nil {
		return err
	}
	next, err := list(u.repo.Storer, plumbing.NewHash(j.New))
	if err != nil {
		return err
	}
	if err := u.takeLocks(j, next); err != nil {
		return err
	}
	if err := u.requireUnchanged(old, next); err != nil {
		return err
	}
	return u.commit(j, u.repo.Storer, old, next)
}
