// Package policy applies the rules that people write: the user's lists, the packs,
// and the project files of repositories.
package policy

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// Policy is the user's lists, and what it takes to find the others.
type Policy struct {
	config.Guard
	Dirs places.Dirs
	// Env is the environment for the programs that are asked, such as git; nil is this process's own.
	Env []string
	// recording says what checkpoints hold. It is nil if there are none.
	recording *config.Undo

	roots    map[string][]string // of the repositories around each folder
	projects map[string]project
}

// For returns the rules for an agent, or the general ones for "".
func For(agent string, c *config.Config, dirs places.Dirs) *Policy {
	settings := c.For(agent)
	p := &Policy{Guard: settings.Guard, Dirs: dirs}
	if settings.Checkpoints {
		p.recording = &settings.Undo
	}
	return p
}

// In returns the user's lists, tightened by the project files around the folders,
// and what is wrong with those files and the packs. A bad file lifts no rule.
func (p *Policy) In(dirs ...string) (lists config.Guard, problems error) {
	lists, problems = p.withProjects(dirs...)
	return lists, errors.Join(problems, p.checkPacks(lists.Packs))
}

func (p *Policy) withProjects(dirs ...string) (lists config.Guard, problems error) {
	var roots []string
	for _, dir := range dirs {
		roots = append(roots, p.repositoriesAround(dir)...)
	}
	lists = p.Guard
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		project := p.project(root)
		lists, problems = lists.With(project.lists), errors.Join(problems, project.problem)
	}
	return lists, problems
}

// Programs returns those that the lists and the named packs have rules for, with the package runners that can start them.
func (p *Policy) Programs(lists config.Guard) []string {
	programs := lists.Denied()
	for _, pack := range lists.Packs {
		programs = append(programs, p.PackPrograms(pack.Name)...)
	}
	if len(programs) == 0 || !lists.Enabled {
		return nil
	}
	programs = append(programs, cmdline.Runners...)
	slices.Sort(programs)
	return slices.Compact(programs)
}

// foldersOf returns the folders whose projects count for a command: its own, and that of `git -C`.
func foldersOf(c cmdline.Command) []string {
	dirs := []string{c.Dir}
	if c.Program() == "git" {
		globals, _ := gitcmd.Split(c.Args())
		for i := 0; i+1 < len(globals); i++ {
			if globals[i] == "-C" {
				dirs = append(dirs, places.Real(dirs[len(dirs)-1], globals[i+1]))
			}
		}
	}
	return dirs
}

// ProtectedBranches returns the globs for the branches that a command may not push to.
func (p *Policy) ProtectedBranches(c cmdline.Command) []config.Place {
	lists, _ := p.withProjects(foldersOf(c)...)
	return lists.Branches
}

// Protected returns the paths under `protect` that count for a command in dir which would
// destroy the doomed paths. A project's hold also for a command that reaches into it from outside.
func (p *Policy) Protected(dir string, doomed []string) (paths []string) {
	dirs := []string{dir}
	for _, path := range doomed {
		if parent := filepath.Dir(path); parent != dirs[len(dirs)-1] {
			dirs = append(dirs, parent)
		}
	}
	lists, _ := p.withProjects(append(dirs, projectsIn(doomed)...)...)
	for _, place := range lists.Protect {
		pattern := places.Pattern{Root: place.Root, Glob: place.Pattern}
		if place.Root == "" {
			pattern = p.Dirs.Pattern(place.Pattern)
		}
		paths = append(paths, pattern.Among(doomed)...)
	}
	return paths
}
