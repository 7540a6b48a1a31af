package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/watch"
	"github.com/agentsh/agentsh/internal/places"
)

// This file finds what a step may write beyond the folders that it runs in.

// named is a real path that a step may write.
type named struct {
	path string
	// isSure: the step is known to write it.
	isSure bool
}

// mostNamed bounds the paths of a line that are looked into.
const mostNamed = 500

// namedBy returns the paths of a line that lie in the projects which are recorded anyway, and the others.
func (h *History) namedBy(line cmdline.Line, projects []string) (inside []string, outside []named) {
	commands, whole := line.WithDefaults().AgentsCommands()
	commands, innerWhole := cmdline.Unwrap(commands, line.Env)
	if !whole || !innerWhole {
		commands = append(commands, line.WithGuesses().Unwrapped()...)
	}
	isSeen := map[cmdline.Write]bool{}
	for _, w := range cmdline.Writes(commands) {
		if isSeen[w] || len(isSeen) == 4*mostNamed {
			continue
		}
		isSeen[w] = true
		for _, path := range h.pathsOf(w, projects) {
			chain := watch.RealPaths(path)
			if w.IsOfName {
				chain = chain[:1]
			}
			for _, real := range chain {
				switch real = files.AsSpelled(real); {
				case isInAny(real, projects):
					inside = append(inside, real)
				case places.IsKernels(real):
				case !w.IsSure && isCompiled(real):
					// It is named to be run, and may lie in a huge repository of tools.
				case len(outside) < mostNamed:
					outside = append(outside, named{real, w.IsSure})
				}
			}
		}
	}
	return inside, outside
}

func isInAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(path, folder) })
}

// pathsOf returns the absolute paths that a word stands for. Any word may be a token, so one
// that names nothing yet counts only if it is surely meant as a path.
func (h *History) pathsOf(w cmdline.Write, projects []string) []string {
	path := h.Dirs.Expand(w.Word)
	if !filepath.IsAbs(path) {
		if w.Dir == "" {
			return nil
		}
		path = w.Dir + string(filepath.Separator) + path
	}
	dir, name := filepath.Split(path)
	switch {
	case files.Exists(path):
		return []string{path}
	case strings.ContainsAny(path, "*?["):
		return matchesOf(filepath.Clean(path), projects)
	case w.IsPath:
		return []string{path}
	case name == w.Word, filepath.Dir(dir) == dir:
		return nil
	}
	if _, err := os.Stat(dir); err != nil {
		return nil
	}
	return []string{path}
}

// matchesOf reads no folder of a project that is recorded anyway, and no more than two levels of any other.
func matchesOf(glob string, projects []string) []string {
	const mostLevels = 2
	wild := glob[strings.IndexAny(glob+"*", "*?["):]
	if isInAny(glob, projects) || strings.Count(filepath.ToSlash(wild), "/") >= mostLevels {
		return nil
	}
	matches, _ := filepath.Glob(glob)
	matches = slices.DeleteFunc(matches, func(path string) bool {
		return strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(glob), ".")
	})
	return matches[:min(len(matches), mostNamed)]
}

// cover returns the projects with the repositories of the named paths, and the files that none of them holds.
func (h *History) cover(projects []string, list []named) (all []string, targets []watch.Target) {
	var loose []string
	isSecret, isSure := map[string]bool{}, map[string]bool{}
	for _, n := range list {
		isSure[n.path] = isSure[n.path] || n.isSure
	}
	for _, n := range list {
		if _, isJudged := isSecret[n.path]; isJudged {
			continue
		}
		isSecret[n.path] = !isSure[n.path] && h.Dirs.MayBeCredential(n.path)
		repository := h.recordedRepositoryOf(n.path)
		switch {
		case repository != "" && !isSecret[n.path]:
			projects = h.projectsOf(append(projects, repository))
			targets = append(targets, watch.Target{Path: effect.Path(n.path), IsCovered: true})
		case !places.IsFolder(n.path) && !h.Dirs.IsScratch(n.path):
			loose = append(loose, n.path)
		}
	}
	for _, path := range h.Entries.WorthWatching(loose) {
		targets = append(targets, watch.Target{Path: effect.Path(path), IsSecret: isSecret[path]})
	}
	return projects, targets
}

// recordedRepositoryOf returns the repository around a real path, if that can have checkpoints, or "".
func (h *History) recordedRepositoryOf(path string) string {
	dir := path
	if !places.IsFolder(path) {
		dir = files.ExistingParent(path)
	}
	repository := h.Dirs.RepositoryOf(dir)
	if repository == "" {
		return ""
	}
	if project, _ := h.Dirs.RecordedProject(dir); project != repository {
		return ""
	}
	return repository
}

// knownFirst keeps a project's first checkpoint, which may take longer, from using up the time of the others.
func (h *History) knownFirst(paths []string) (projects []Project) {
	var fresh []Project
	for _, path := range paths {
		project := h.projectAt(path)
		if len(paths) == 1 || h.Checkpoints.Has(project) {
			projects = append(projects, project)
		} else {
			fresh = append(fresh, project)
		}
	}
	return append(projects, fresh...)
}

// watchEdit begins an edit tool's step for the watched files. It reports whether that needs an end.
func (h *History) watchEdit(e Edit, at time.Time, outside []string) (needsEnd bool) {
	step := watch.Step{Step: e.step(at), Dir: effect.Path(e.Dir)}
	step.Step.Only, step.Step.IsAnnounced, step.Step.Call = checkpoint.Edits, true, callOf(e.Call)
	step.Step.Command = e.Tool
	for _, path := range e.Paths {
		isCovered := !slices.Contains(outside, path)
		for _, real := range watch.RealPaths(path) {
			if !places.IsKernels(real) {
				step.Targets = append(step.Targets, watch.Target{Path: effect.Path(real), IsCovered: isCovered})
			}
		}
	}
	return h.Watched.Begin(step)
}

// Look brings the entries up to date with the watched files, for whoever is about to read the history.
func (h *History) Look() { h.Watched.End(Ending{}) }

// OwnEdit is called before agentsh itself edits watched files, and done after. Those changes get no entry.
func (h *History) OwnEdit() (done func()) {
	h.Look()
	return h.Watched.Accept
}
