package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// git locks a file by creating FILE.lock with the new content, and commits by
// renaming that over FILE. Here each lock is a hard link to a file in the
// scratch folder, so that a later run can tell its own from those of a live git.

// lock takes git's lock on target, with the content that it will get.
func (u *Updater) lock(target string, content []byte) error {
	own := filepath.Join(u.scratch(), fmt.Sprint("lock", len(u.locked)))
	if err := files.Write(own+".target", []byte(target), 0o644); err != nil {
		return err
	}
	// An earlier link may be the live file by now, so it is replaced and never rewritten.
	if err := errors.Join(files.Write(own, content, 0o644), os.MkdirAll(filepath.Dir(target), 0o777)); err != nil {
		return err
	}
	if err := os.Link(own, target+".lock"); errors.Is(err, fs.ErrExist) {
		return lockedError(target)
	} else if err != nil {
		return err
	}
	u.locked = append(u.locked, target)
	u.step()
	return nil
}

func lockedError(target string) error {
	return fmt.Errorf("%s.lock exists, so git may be running there; try again when it has ended, or delete that file", target)
}

// unlock gives back every lock that this or an interrupted run has taken.
func (u *Updater) unlock() {
	entries, _ := os.ReadDir(u.scratch())
	for _, entry := range entries {
		name, isRecord := strings.CutSuffix(entry.Name(), ".target")
		if !isRecord {
			continue
		}
		own := filepath.Join(u.scratch(), name)
		target, _ := files.Read(own + ".target")
		ownInfo, ownErr := os.Stat(own)
		if info, err := os.Stat(string(target) + ".lock"); err == nil && ownErr == nil && os.SameFile(info, ownInfo) {
			_ = os.Remove(string(target) + ".lock")
		}
	}
	u.locked = nil
}
