package history

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

// Forgetting asks for a part of the history to be deleted.
type Forgetting struct {
	// Word is an entry's id or a path, as typed in Dir. Empty, it means the project of Dir.
	Word, Dir string
	// All lets it reach other projects.
	All    bool
	DryRun bool
}

// Forgotten is what has been deleted, or would be.
type Forgotten struct {
	// What names it for a person.
	What           string
	Steps, Entries int
	Freed          int64
	// Spared counts the entries that stay, since they hold what lies outside the project.
	Spared int
	// IsRecordedAgain: it is a path that still exists.
	IsRecordedAgain bool
}

// erasure is all that a Forgetting deletes.
type erasure struct {
	what string
	// projects lose all their steps, and parts some of their files.
	projects []Project
	parts    []part
	// entries go whole, and trimmed lose their copies at path.
	entries, trimmed []*keep.Entry
	path             string
	// spared counts the entries that were made in the project, and hold only what lies outside it.
	spared       int
	isEverything bool
	// isSecret: the bytes must not be anywhere afterwards.
	isSecret bool
	// isOfEntry: only the versions of one entry are meant.
	isOfEntry bool
}

// part is a path in a project's checkpoints. isMeant, if not nil, picks versions of the files there.
type part struct {
	project Project
	name    string
	isMeant func(name string, e checkpoint.Entry) bool
}

// Forget deletes what is asked for. With a Forgotten, an error names where its bytes remain.
func (h *History) Forget(f Forgetting) (*Forgotten, error) {
	if err := h.Problem(); err != nil {
		return nil, err
	}
	e, err := h.erasureFor(f)
	if err != nil {
		return nil, err
	}
	done := &Forgotten{What: e.what, Steps: h.stepsIn(e), Entries: len(e.entries) + len(e.trimmed), Spared: e.spared}
	if e.isSecret && done.Steps+done.Entries+h.Watched.Holds(e.path) == 0 && len(h.packsWith(e)) == 0 {
		return nil, exit.BadInput(errors.New("there is no entry, and nothing is kept of a path, by the name " + e.what))
	}
	done.IsRecordedAgain = e.isSecret && files.Exists(e.path)
	var remains error
	if e.isSecret || e.isOfEntry {
		remains = h.remains(e, h.ProjectOf(f.Dir))
	}
	if f.DryRun {
		return done, remains
	}
	before := h.Size()
	err = h.erase(e)
	done.Freed = max(before-h.Size(), 0)
	return done, errors.Join(err, remains)
}

func (h *History) erasureFor(f Forgetting) (*erasure, error) {
	here := h.ProjectOf(f.Dir)
	switch {
	case f.Word == "" && f.All:
		entries := slices.Collect(h.entries(ignoreDamage))
		all := h.Checkpoints.Projects()
		return &erasure{what: "every project", projects: all, entries: entries, isEverything: true}, nil
	case f.Word == "" && here.Path == "":
		const text = "%s is in no project; run this in one, name a path, or pass --all to forget every project"
		return nil, exit.BadInput(fmt.Errorf(text, h.Show(f.Dir)))
	case f.Word == "":
		return h.erasureOfProject(here), nil
	}
	isID, err := h.means(f.Word, f.Dir, h.isID)
	if err != nil {
		return nil, err
	}
	if isID {
		return h.erasureOfEntry(f.Word, f.Dir)
	}
	e := h.erasureOfPath(h.Resolve(f.Dir, f.Word))
	if owner := h.ProjectOfPath(e.path); h.isInGitState(owner, e.path) {
		const text = "%s is recorded with git's state, of which no part can be forgotten alone; " +
			"`agentsh undo --forget` in %s deletes all of that project's history"
		return nil, fmt.Errorf(text, e.what, h.Show(owner.Path))
	}
	if other := h.otherIn(e, here); other != "" && !f.All {
		const text = "that reaches another project, %s; run this there, or pass --all"
		return nil, exit.BadInput(fmt.Errorf(text, h.Show(other)))
	}
	return e, nil
}

// isInGitState reports whether a path is the config or a hook of a recorded repository.
func (h *History) isInGitState(project Project, path string) bool {
	git := filepath.Join(project.Path, ".git")
	isHeld := path == filepath.Join(git, "config") || files.Within(path, filepath.Join(git, "hooks"))
	return isHeld && h.Checkpoints.Has(project)
}

// otherIn returns a project that an erasure reaches, and that is neither the present one nor around it.
func (h *History) otherIn(e *erasure, here Project) string {
	for _, project := range e.projects {
		if here.Path == "" || !files.Within(project.Path, here.Path) {
			return project.Path
		}
	}
	owner := h.ProjectOfPath(e.path)
	isProject := len(e.parts) > 0 || h.Dirs.RepositoryOf(e.path) != ""
	if !isProject || here.Path == "" || files.Within(e.path, here.Path) {
		return ""
	}
	return owner.Path
}

func (h *History) erasureOfProject(project Project) *erasure {
	v := h.viewOf(project)
	e := &erasure{what: h.Show(project.Path), projects: []Project{project}, path: project.Path}
	for _, outer := range v.above {
		name, _ := (&view{project: outer}).inside(project.Path)
		e.parts = append(e.parts, part{project: outer, name: name})
	}
	belongs := v.ownerTest()
	for entry := range h.entries(ignoreDamage) {
		isOthers := func(path string) bool {
			return h.isInAnother(project, entry, path) || !files.Within(path, project.Path)
		}
		switch {
		case !belongs(entry):
		case entry.Outcome != keep.Kept || !slices.ContainsFunc(entry.AllPaths(), isOthers):
			e.entries = append(e.entries, entry)
		case entry.Holds(project.Path):
			e.trimmed = append(e.trimmed, entry)
		default:
			e.spared++
		}
	}
	return e
}

// erasureOfPath looks in every project that holds the path, since one may lie in another.
func (h *History) erasureOfPath(path string) *erasure {
	e := &erasure{what: h.Show(path), path: path, isSecret: true}
	h.ProjectOfPath(path) // it may have been renamed
	for _, project := range h.Checkpoints.Projects() {
		if files.Within(project.Path, path) {
			e.projects = append(e.projects, project)
		} else if name, isInside := (&view{project: project}).inside(path); isInside {
			e.parts = append(e.parts, part{project: project, name: name})
		}
	}
	for entry := range h.entries(ignoreDamage) {
		paths := entry.AllPaths()
		holdsMore := slices.ContainsFunc(paths, func(held string) bool { return !files.Within(held, path) })
		switch {
		case entry.Outcome == keep.Kept && len(paths) > 0 && !holdsMore:
			e.entries = append(e.entries, entry)
		case entry.Holds(path):
			e.trimmed = append(e.trimmed, entry)
		}
	}
	return e
}

// erasureOfEntry takes the same versions out of the checkpoints too.
func (h *History) erasureOfEntry(id, dir string) (*erasure, error) {
	target, err := h.Find(id, dir)
	if damage, is := errors.AsType[*keep.Damage](err); is {
		return &erasure{what: "entry " + damage.ID, entries: []*keep.Entry{{ID: damage.ID}}}, nil
	}
	if err != nil {
		return nil, err
	}
	if target.Entry == nil {
		const text = "one step cannot be forgotten; name a path, or nothing for all of the project's"
		return nil, exit.BadInput(errors.New(text))
	}
	e := &erasure{what: "entry " + target.Entry.ID, entries: []*keep.Entry{target.Entry}, isOfEntry: true}
	held := contentOf(target.Entry)
	for _, project := range h.Checkpoints.Projects() {
		v := &view{project: project}
		isMeant := func(name string, version checkpoint.Entry) bool { return held[v.real(name)] == version.Object }
		if touches(target.Entry, project.Path) {
			e.parts = append(e.parts, part{project, ".", isMeant})
		}
	}
	return e, nil
}

func (h *History) stepsIn(e *erasure) (count int) {
	for _, project := range e.projects {
		for step := range h.Checkpoints.Steps(project) {
			if step.BeginsStep() {
				count++
			}
		}
	}
	for _, p := range e.parts {
		for step := range h.Checkpoints.Steps(p.project) {
			if p.isMeant == nil && step.BeginsStep() && h.Checkpoints.TreeOf(step).Has(p.name) {
				count++
			}
		}
	}
	return count
}

func (h *History) erase(e *erasure) error {
	h.Checkpoints.MakeRoom()
	var ids []string
	for _, entry := range e.entries {
		ids = append(ids, entry.ID)
	}
	if e.isEverything {
		ids = h.Entries.IDs() // with the damaged ones
	}
	var errs []error
	if e.isEverything {
		errs = append(errs, h.Watched.ForgetAll())
	} else if e.path != "" {
		errs = append(errs, h.Watched.Forget(e.path))
	}
	for _, entry := range e.trimmed {
		errs = append(errs, entry.DropCopies(e.path))
	}
	errs = append(errs, h.Entries.Forget(ids...))
	for _, p := range e.parts {
		errs = append(errs, h.Checkpoints.ForgetPath(p.project, p.name, p.isMeant))
	}
	if len(e.projects) > 0 || e.isEverything {
		errs = append(errs, h.Checkpoints.Forget(e.projects...))
	}
	return errors.Join(errs...)
}
