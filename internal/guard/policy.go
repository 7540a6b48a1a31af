package guard

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/config"
)

// Policy returns the user's policy, tightened by the project files around the folders,
// and what is wrong with those files and the packs. A bad file lifts no rule.
func (g *Guard) Policy(dirs ...string) (policy config.Guard, problems error) {
	policy, problems = g.withProjects(dirs...)
	return policy, errors.Join(problems, g.checkPacks(policy.Packs))
}

func (g *Guard) withProjects(dirs ...string) (policy config.Guard, problems error) {
	var roots []string
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		roots = append(roots, config.Projects(dir)...)
	}
	policy = g.Guard
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		project, err := config.LoadProject(root)
		policy, problems = policy.With(project), errors.Join(problems, err)
	}
	return policy, problems
}

// Programs returns those that a policy has rules for, with the package runners that can start them.
func (g *Guard) Programs(policy config.Guard) []string {
	programs := policy.Denied()
	for _, pack := range policy.Packs {
		programs = append(programs, g.PackPrograms(pack.Name)...)
	}
	if len(programs) == 0 || !policy.Enabled {
		return nil
	}
	programs = append(programs, runners...)
	slices.Sort(programs)
	return slices.Compact(programs)
}

// workingDirs returns the folders whose projects count for a command: its own, and that of `git -C`.
func workingDirs(dir, program string, args []string) []string {
	dirs := []string{dir}
	if program == "git" {
		globals, _ := splitGlobals(args)
		for i := 0; i+1 < len(globals); i++ {
			if globals[i] == "-C" {
				dirs = append(dirs, realPath(dirs[len(dirs)-1], globals[i+1]))
			}
		}
	}
	return dirs
}

// InProject reports whether a project file may have a rule for a command.
func InProject(dir, program string, args []string) bool {
	return slices.ContainsFunc(workingDirs(dir, program, args), func(dir string) bool { return config.Projects(dir) != nil })
}

// protectedAmong returns the places of the user and the projects that count for these
// paths. A project's hold also for a command that reaches into it from outside.
func (c call) protectedAmong(paths []string) (list []place) {
	if c.ForScript {
		return nil
	}
	dirs := []string{c.dir}
	for _, path := range paths {
		if isFolder(path) {
			dirs = append(dirs, path)
		} else if path != "" {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	policy, _ := c.withProjects(dirs...)
	for _, place := range policy.Protect {
		list = append(list, c.expand(place, paths)...)
	}
	return list
}
