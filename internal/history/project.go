package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/places"
)

// Project is a folder whose files are recorded together. The zero Project is none.
//
// Its key comes from the folder's birth, where the file system tells that. So its history
// follows a rename, and another folder at the old path does not inherit it.
type Project = checkpoint.Project

func keyAt(path string) string {
	birth := files.BirthOf(path)
	if !birth.IsKnown() {
		return checkpoint.KeyOf(path)
	}
	return checkpoint.KeyOf(fmt.Sprint(birth.Number, birth.Time.UnixNano()))
}

// projectAt returns the project whose folder stands at a real path now.
func (h *History) projectAt(path string) Project {
	own := Project{Path: path, Key: keyAt(path)}
	// Release 1f12d31 went by the path alone.
	byPath := Project{Path: path, Key: checkpoint.KeyOf(path)}
	if h.Checkpoints.Has(own) || !h.Checkpoints.Has(byPath) {
		return own
	}
	h.Checkpoints.Rekey(byPath, own)
	if h.Checkpoints.Has(own) {
		return own
	}
	return byPath
}

// ProjectOf returns the project that a real folder belongs to. The folder may be gone.
func (h *History) ProjectOf(dir string) Project {
	if gone, found := h.goneAround(dir); found {
		return gone
	}
	project := h.standingAround(dir)
	if project.Path == "" {
		return project
	}
	h.Checkpoints.NotePath(project)
	return project
}

// standingAround returns the repository, or else the nearest folder that has been recorded, or else the folder itself.
func (h *History) standingAround(dir string) Project {
	repository := h.Dirs.RepositoryOf(dir)
	if recorded, _ := h.Dirs.RecordedProject(dir); repository != "" {
		return h.projectAt(cmp.Or(recorded, repository))
	}
	for folder := dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if project := h.projectAt(folder); h.Checkpoints.Has(project) {
			return project
		}
	}
	if h.Dirs.ProjectOf(dir) == "" {
		return Project{}
	}
	return h.projectAt(dir)
}

// goneAround returns the innermost project that held dir, and in whose place nothing else has been begun.
func (h *History) goneAround(dir string) (gone Project, found bool) {
	if !isVacant(dir) {
		return gone, false
	}
	for _, project := range h.newestFirst(h.Checkpoints.Projects()) {
		isNearer := files.Within(dir, project.Path) && len(project.Path) > len(gone.Path)
		if isNearer && h.standingOf(project) == isGone && h.follow(project) == project {
			gone = project
		}
	}
	return gone, gone.Path != ""
}

// isVacant reports whether nothing stands at a path, or an empty folder.
func isVacant(path string) bool {
	dir, err := files.OpenShared(path)
	if err != nil {
		return !files.Exists(path)
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// standing says what has become of a project's folder.
type standing int

const (
	isThere standing = iota
	isGone
	// isReplaced: another project has its path now.
	isReplaced
)

func (h *History) standingOf(project Project) standing {
	if !files.Exists(project.Path) {
		return isGone
	}
	successor := h.projectAt(project.Path)
	switch {
	case successor == project, project.Key == checkpoint.KeyOf(project.Path):
		return isThere
	case isVacant(project.Path) && !h.Checkpoints.Has(successor):
		return isGone
	}
	return isReplaced
}

// follow returns a project as it is called now, if it has been renamed within its folder.
// One that has moved further is found when it is next used.
func (h *History) follow(project Project) Project {
	if h.standingOf(project) == isThere {
		return h.projectAt(project.Path)
	}
	parent := filepath.Dir(project.Path)
	if h.Dirs.IsTemp(parent) {
		return project // there is too much in it
	}
	neighbours, _ := os.ReadDir(parent)
	for _, neighbour := range neighbours {
		path := filepath.Join(parent, neighbour.Name())
		if neighbour.IsDir() && keyAt(path) == project.Key {
			project.Path = path
			h.Checkpoints.NotePath(project)
			break
		}
	}
	return project
}

// newestStep returns nil for a project that has none.
func (h *History) newestStep(project Project) *checkpoint.Step {
	for step := range h.Checkpoints.Steps(project) {
		if step.BeginsStep() && !step.IsDamaged {
			return step
		}
	}
	return nil
}

// newestFirst leaves out the projects that have no step.
func (h *History) newestFirst(projects []Project) (sorted []Project) {
	last := map[Project]time.Time{}
	for _, project := range projects {
		if step := h.newestStep(project); step != nil {
			last[project] = step.Time
			sorted = append(sorted, project)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Project) int { return last[b].Compare(last[a]) })
	return sorted
}

// Related is another project whose history a person may be looking for.
type Related struct {
	Project
	// IsWorktree: it is or was a linked worktree of the repository. Otherwise it had the same path.
	IsWorktree bool
	IsGone     bool
	// Step is the id of its newest.
	Step string
}

// relatedTo returns the linked worktrees of a project, and those that stood in its place.
func (h *History) relatedTo(project Project) (list []Related) {
	own, birth := append(h.Checkpoints.EarlierPaths(project), project.Path), files.BirthOf(project.Path)
	isWorktree := func(other Project) bool {
		if !slices.Contains(own, h.Checkpoints.RepositoryOf(other)) {
			return false
		}
		step := h.newestStep(other)
		return step != nil && step.Time.After(birth.Time)
	}
	others := slices.DeleteFunc(h.Checkpoints.Projects(), func(other Project) bool {
		return other.Key == project.Key || (!isWorktree(other) && !h.hasHadPath(other, project.Path))
	})
	for _, other := range h.newestFirst(others) {
		step := h.newestStep(other)
		other = h.follow(other)
		list = append(list, Related{other, isWorktree(other), h.standingOf(other) != isThere, step.ID})
	}
	return list
}

func (h *History) hasHadPath(project Project, path string) bool {
	return project.Path == path || slices.Contains(h.Checkpoints.EarlierPaths(project), path)
}

// checkoutOf returns the main checkout of the repository whose linked worktree a folder is, or "".
func checkoutOf(folder string) string {
	if places.IsFolder(filepath.Join(folder, ".git")) {
		return ""
	}
	shared := places.SharedHistory(folder)
	if shared == "" || shared == places.GitDir(folder) {
		return ""
	}
	if filepath.Base(shared) == ".git" {
		return filepath.Dir(shared)
	}
	return shared
}
