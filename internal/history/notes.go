package history

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// notesOnOtherNames is for a file that a restore replaces, and that has other hard links.
func (h *History) notesOnOtherNames(displaced []effect.File) []string {
	var paths []string
	for _, f := range displaced {
		info, err := os.Lstat(f.Path)
		if err == nil && info.Mode().IsRegular() && f.Fate == effect.Replaced && files.Links(info) > 1 {
			paths = append(paths, h.Dirs.Abbreviate(f.Path))
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return []string{"Other hard links of " + names.Some("file", paths) + " are not changed, unless they are listed."}
}

// notesOnSpace says how to free what a restore has displaced, if the disk is full.
func (h *History) notesOnSpace(r *Result) []string {
	isForLackOfSpace := func(it *restore.Item) bool { return errors.Is(it.Why, syscall.ENOSPC) }
	if len(r.Displaced) == 0 {
		return nil
	}
	if !slices.ContainsFunc(r.Items, isForLackOfSpace) && !files.IsFull(files.ExistingParent(r.Displaced[0])) {
		return nil
	}
	const text = "The disk is full, and what was displaced still takes its room. " +
		"`agentsh undo --forget %s` frees that."
	return []string{fmt.Sprintf(text, r.TakeBack)}
}

// notesOnOverlap names what has changed while another session's command ran too, and may be the row's.
func (r *Row) notesOnOverlap() (notes []string) {
	for _, s := range r.spans {
		if r.Between != "" || len(s.running) < 2 {
			continue
		}
		between := &Row{Step: s.from, Between: Unknown, view: r.view, spans: []*span{s}}
		if paths := between.Worked(nil).Paths; len(paths) > 0 {
			const text = "Another command ran at the same time, so these stay: %s. `agentsh show %s` says more."
			notes = append(notes, fmt.Sprintf(text, names.Some("path", paths), s.from.BetweenID()))
		}
	}
	return notes
}

// notesOnNestedRepositories is for a git command that has changed files in a submodule,
// whose own state is not recorded here.
func (r *Row) notesOnNestedRepositories(changes []checkpoint.Change) (notes []string) {
	if !strings.Contains(r.Step.Command, "git ") && !r.IsSession {
		return nil
	}
	isAsked := map[string]bool{".": true}
	for _, c := range changes {
		for dir := path.Dir(c.Path); !isAsked[dir]; dir = path.Dir(dir) {
			isAsked[dir] = true
			if r.before().At(dir+"/.git").Kind != checkpoint.Absent && files.Exists(r.view.real(dir+"/.git")) {
				const text = "%s is a repository of its own, whose HEAD and refs are left alone; " +
					"`git reflog` there shows where they were."
				notes = append(notes, fmt.Sprintf(text, names.Show(dir)))
			}
		}
	}
	return notes
}
