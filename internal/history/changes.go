package history

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/patch"
)

// owns reports whether a change in one of the row's spans is the row's.
func (r *Row) owns(s *span, c checkpoint.Change) bool {
	step, _ := s.authorOf(c)
	switch {
	case r.Between != "":
		return step == nil
	case step == nil:
		return false
	case r.IsSession:
		return step.Session == r.Step.Session
	}
	return step.ID == r.Step.ID
}

// edits returns the row's own changes of each path, newest first.
func (r *Row) edits(scope checkpoint.Scope) edits {
	all := edits{}
	for _, s := range r.spans {
		for _, c := range s.changes(scope) {
			if r.owns(s, c) {
				all.add(c)
			}
		}
	}
	return all
}

// changes returns the row's own, one for each path, and the linked worktrees whose changes it leaves out.
func (r *Row) changes(scope checkpoint.Scope) (changes []checkpoint.Change, worktrees []string) {
	if len(r.spans) != 1 {
		changes = r.edits(scope).joined()
	} else {
		isForeign := func(c checkpoint.Change) bool { return !r.owns(r.spans[0], c) }
		changes = slices.DeleteFunc(slices.Clone(r.spans[0].changes(scope)), isForeign)
	}
	if len(changes) == 0 {
		return nil, nil
	}
	return r.view.withoutWorktrees(changes)
}

func (r *Row) patchOf(changes []checkpoint.Change, scope checkpoint.Scope) patch.Patch {
	return patch.Of(r.view.project.Path, r.before(), r.after(), changes, scope)
}

// Patch returns the changes of a row that has a step. Paths, as typed in dir, narrow it.
func (r *Row) Patch(dir string, paths []string) (patch.Patch, error) {
	scope, err := r.view.scope(dir, paths)
	changes, _ := r.changes(scope)
	all := r.edits(scope)
	for i, c := range changes {
		// Another's change between two of the row's own is none of them.
		if list := all[c.Path]; len(list) > 1 && c.IsKnown() {
			if first, err := r.view.unwindFrom(r.after(), c.After, list); err == nil {
				changes[i].Before = first
			}
		}
	}
	return r.patchOf(changes, scope), err
}

// passingVersions returns the files that the command has written, and then let git destroy.
// Before is such a version. Paths that had other content before the command are left out.
func (r *Row) passingVersions() (list []checkpoint.Change) {
	for _, step := range slices.Backward(r.inner()) {
		changes, _ := r.view.withoutWorktrees(checkpoint.Diff(r.view.treeOf(step), r.after(), nil))
		for _, c := range changes {
			first := r.before().At(c.Path)
			hasOlder := first.HasContent() && !first.IsLike(c.After)
			if c.IsKnown() && c.Before.HasContent() && !hasOlder {
				list = append(list, c)
			}
		}
	}
	return list
}

// built returns those of the row's changed paths that a build has written.
func (r *Row) built(changes []checkpoint.Change) map[string]bool {
	return r.view.builtAmong(changes, patch.Ignored(r.patchOf(changes, nil))[0])
}

// builtAmong tells what a build or a server writes: ignored files that are new or compiled, logs that grow,
// and what is rewritten in a build's folder. An overwritten .env or data file is none of that,
// nor is a folder that is only deleted.
func (v *view) builtAmong(changes []checkpoint.Change, ignored map[string]bool) map[string]bool {
	isRebuilt := slices.ContainsFunc(changes, func(c checkpoint.Change) bool {
		return ignored[c.Path] && c.After.HasContent() && checkpoint.IsInBuildFolder(c.Path)
	})
	built := map[string]bool{}
	for _, c := range changes {
		isGrowingLog := path.Ext(c.Path) == ".log" && c.After.Size > c.Before.Size
		switch {
		case !ignored[c.Path]:
		case c.Before.Kind == checkpoint.Absent, isGrowingLog, isRebuilt && checkpoint.IsInBuildFolder(c.Path):
			built[c.Path] = true
		case v.isCompiledAnew(c):
			built[c.Path] = true
		}
	}
	return built
}

var compiledExtensions = strings.Fields(".o .a .lo .so .dylib .dll .exe .class .beam .elc .tsbuildinfo")

// programStarts are the first bytes of an ELF file, and of a Mach-O file of 64 bits.
var programStarts = []string{"\x7fELF", "\xcf\xfa\xed\xfe"}

// isCompiledAnew reports whether an object file or a program has been rewritten, as make does beside the sources.
func (v *view) isCompiledAnew(c checkpoint.Change) bool {
	switch {
	case c.Before.Kind != checkpoint.File, c.After.Kind != checkpoint.File, c.After.Size == 0:
		return false
	case slices.Contains(compiledExtensions, path.Ext(c.Path)):
		return true
	case c.Before.Mode&c.After.Mode&0o100 == 0:
		return false
	}
	// The present file tells a program from a script, at less cost than a version in pieces.
	info, err := os.Lstat(v.real(c.Path))
	return err == nil && info.Mode().IsRegular() && isCompiled(v.real(c.Path))
}

// isCompiled is true of a compiled program, and of a link to that.
func isCompiled(path string) bool { return slices.Contains(programStarts, string(files.Head(path, 4))) }
