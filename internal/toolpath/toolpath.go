// Package toolpath learns which folders a person's rc files put on PATH. An agent that was started from
// the desktop has not inherited those, and its shells read no rc file. Only running a file tells, so the answer is kept.
package toolpath

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/shells"
)

// Folders returns those of every rc file, starting with that of the person's own shell. Agents choose a shell of their own.
func Folders(dirs places.Dirs, env proc.Env) (folders []string) {
	for _, shell := range shells.All() {
		teller, tells := shell.(shells.PathTeller)
		if !tells || dirs.State == "" {
			continue
		}
		own := learner{shell.Name(), teller, dirs}.folders()
		if proc.Base(env.Get("SHELL")) == shell.Name() {
			folders = append(own, folders...)
		} else {
			folders = append(folders, own...)
		}
	}
	return folders
}

// learner knows one shell's.
type learner struct {
	name  string
	shell shells.PathTeller
	dirs  places.Dirs
}

// lesson is what is kept.
type lesson struct {
	Folders []string
	// Watched are the files that it depends on, and Stamp their state then.
	Watched []string
	Stamp   uint64
}

func (l learner) path() string { return filepath.Join(l.dirs.State, "path", l.name) }

func (l learner) folders() []string {
	rc, before := l.shell.RCFile(l.dirs)
	if kept, isCurrent := l.read(rc); isCurrent {
		return kept.Folders
	}
	mayHaveMoved := before != "" && strings.Contains(install.ReadOwnLines(before).Text, "ZDOTDIR")
	if install.ReadOwnLines(rc).Text == "" && !mayHaveMoved {
		return nil
	}
	// Where the answer cannot be kept, as in a sandbox, every command would run the file.
	if files.MakePrivate(filepath.Dir(l.path())) != nil || !files.MayWrite(filepath.Dir(l.path())) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	lock := flock.New(l.path() + ".lock")
	if isMine, _ := lock.TryLockContext(ctx, 20*time.Millisecond); !isMine {
		return nil
	}
	defer lock.Close()
	// A command that started at the same time may have learnt it meanwhile.
	if kept, isCurrent := l.read(rc); isCurrent {
		return kept.Folders
	}
	return l.learn(rc, before).Folders
}

func (l learner) read(rc string) (kept lesson, isCurrent bool) {
	text, err := files.ReadCache(l.path())
	if err != nil || json.Unmarshal(text, &kept) != nil {
		return kept, false
	}
	return kept, slices.Contains(kept.Watched, rc) && kept.Stamp == files.Stamp(kept.Watched)
}

// learn keeps a failure too, so that a file which hangs holds up one command and no more.
func (l learner) learn(rc, before string) lesson {
	realRC, folders := l.ask()
	learnt := lesson{Folders: folders}
	for _, path := range slices.Compact([]string{before, rc, realRC}) {
		if path != "" {
			learnt.Watched = append(learnt.Watched, install.Sources(path, l.dirs.Home)...)
		}
	}
	// The stamp is taken afterwards, since some files rewrite one that they source.
	learnt.Stamp = files.Stamp(learnt.Watched)
	if text, err := json.Marshal(learnt); err == nil {
		_ = files.WriteCache(l.path(), text)
	}
	return learnt
}
