// Package patch shows the changes between two trees as text.
package patch

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Patch is the changes between two moments of a project.
type Patch struct {
	Changes       []checkpoint.Change
	project       string
	before, after checkpoint.Tree
	scope         checkpoint.Scope
	index         Index
}

// Of returns the patch of some changes from one tree of the project at a path to a later one.
func Of(project string, before, after checkpoint.Tree, changes []checkpoint.Change, scope checkpoint.Scope) Patch {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c checkpoint.Change) bool {
		return !scope.Has(c.Path) && c.IsKnown()
	})
	return Patch{Changes: changes, project: project, before: before, after: after, scope: scope}
}

// Letter is A, D or M, as in git status, or ? for what was not recorded.
func Letter(c checkpoint.Change) string {
	switch {
	case !c.IsKnown():
		return "?"
	case c.Before.Kind == checkpoint.Absent:
		return "A"
	case c.After.Kind == checkpoint.Absent:
		return "D"
	}
	return "M"
}

// Files leaves out each folder that came or went with something in it.
func Files(changes []checkpoint.Change) (list []checkpoint.Change) {
	for i, c := range changes {
		holdsNext := i+1 < len(changes) && strings.HasPrefix(changes[i+1].Path, c.Path+"/")
		if !holdsNext || Letter(c) == "M" {
			list = append(list, c)
		}
	}
	return list
}

// FileChange is one file of a patch.
type FileChange struct {
	checkpoint.Change
	// Note, if not empty, says why there is no Text.
	Note string
	// Text is its part of the patch, in which so many lines are added and removed.
	Text           []byte
	Added, Removed int
}

// Each returns the files. An ignored one may hold a secret, and has a text only if the scope names that very file.
func (p Patch) Each() (list []FileChange) {
	verdicts := judge([]Patch{p})[0]
	for _, c := range Files(p.Changes) {
		f := FileChange{Change: c}
		isNamed := slices.Contains(p.scope, c.Path)
		switch {
		case c.IsRebuildable(), c.IsGitAtWork():
			continue
		case !c.IsKnown():
			f.Note = max(c.Before.Kind, c.After.Kind).Why()
		case !c.Before.HasContent() && !c.After.HasContent():
			f.Note = "folder"
		case verdicts.ignored[c.Path] && !isNamed:
			f.Note = "ignored; give its path to see the text"
		case verdicts.unknown[c.Path] && !isNamed:
			f.Note = "git cannot tell whether it is ignored; give its path to see the text"
		case max(c.Before.Size, c.After.Size) > LargestText:
			f.Note = "large"
		default:
			p.fill(&f)
		}
		list = append(list, f)
	}
	return list
}

func (p Patch) fill(f *FileChange) {
	old, err := p.before.Content(f.Path, f.Before)
	now, errNow := p.after.Content(f.Path, f.After)
	if err != nil || errNow != nil {
		f.Note = "cannot be read"
		return
	}
	f.fillWith(old, now)
}

func (f *FileChange) fillWith(old, now []byte) {
	switch {
	case bytes.IndexByte(old, 0) >= 0 || bytes.IndexByte(now, 0) >= 0:
		f.Note = "binary"
	case f.Before.HasContent() && f.After.HasContent() && f.Before.Kind != f.After.Kind:
		// For git, a file that becomes a link is deleted and added.
		f.write(gitMode(f.Before), "", old, nil)
		f.write("", gitMode(f.After), nil, now)
	case bytes.Equal(old, now) && gitMode(f.Before) == gitMode(f.After):
		f.Note = fmt.Sprintf("mode %o, now %o", f.Before.Mode.Perm(), f.After.Mode.Perm())
	default:
		f.write(gitMode(f.Before), gitMode(f.After), old, now)
	}
}

// gitMode is empty for what is neither a file nor a link.
func gitMode(e checkpoint.Entry) string {
	switch {
	case e.Kind == checkpoint.Link:
		return "120000"
	case e.Kind != checkpoint.File:
		return ""
	case e.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

func (f *FileChange) write(oldMode, newMode string, old, now []byte) {
	a, b := gitName("a/"+f.Path), gitName("b/"+f.Path)
	f.Text = fmt.Appendf(f.Text, "diff --git %s %s\n", a, b)
	switch {
	case oldMode == "":
		f.Text = fmt.Appendf(f.Text, "new file mode %s\n", newMode)
		a = "/dev/null"
	case newMode == "":
		f.Text = fmt.Appendf(f.Text, "deleted file mode %s\n", oldMode)
		b = "/dev/null"
	case oldMode != newMode:
		f.Text = fmt.Appendf(f.Text, "old mode %s\nnew mode %s\n", oldMode, newMode)
	}
	c := compare(old, now)
	edits := c.edits()
	if len(edits) > 0 {
		f.Text = c.appendHunks(fmt.Appendf(f.Text, "--- %s\n+++ %s\n", a, b), edits)
	}
	for _, e := range edits {
		f.Removed += e.End - e.Start
		f.Added += e.ReplEnd - e.ReplStart
	}
}

// gitName quotes a name as git does.
func gitName(name string) string {
	if names.Show(name) == name && !strings.ContainsAny(name, " \"\\") {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}

// Write names the files without a text first, where `git apply` passes over them.
func Write(w io.Writer, list []FileChange) {
	for _, f := range list {
		if f.Note != "" {
			_, _ = fmt.Fprintf(w, "# %s %s (%s)\n", Letter(f.Change), names.Show(f.Path), f.Note)
		}
	}
	for _, f := range list {
		_, _ = w.Write(f.Text)
	}
}

// Scope returns the paths that the patch was asked for.
func (p Patch) Scope() checkpoint.Scope { return p.scope }
