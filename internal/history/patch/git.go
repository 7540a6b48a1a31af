package patch

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// answer fills in the verdicts of one repository's questions.
func answer(root string, questions []*question) {
	var matching []asked
	for _, q := range questions {
		matches, err := q.ask()
		for _, a := range q.paths {
			if err != nil {
				a.verdicts.unknown[a.inProject] = true
			} else if matches["./"+a.name] {
				matching = append(matching, a)
			}
		}
	}
	isTracked := trackedAmong(root, matching)
	for _, a := range matching {
		if !isTracked[a.name] {
			a.verdicts.ignored[a.inProject] = true
		}
	}
}

// ask returns the paths that match the rules, each after "./".
func (q *question) ask() (map[string]bool, error) {
	gitDir := filepath.Join(q.root, ".git")
	if q.isOfThePresent() {
		if matches, err := q.askIn(gitDir, q.root); err == nil {
			return matches, nil
		}
	}
	// git reads rules only from a work tree, so it gets one that has nothing else.
	temp, err := os.MkdirTemp("", "agentsh-rules-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	workTree, emptyGitDir := filepath.Join(temp, "tree"), filepath.Join(temp, "git")
	if err := q.writeRules(workTree); err != nil {
		return nil, err
	}
	if matches, err := q.askIn(gitDir, workTree); err == nil {
		return matches, nil
	}
	// The repository is gone or broken, and its rules still count.
	if err := makeGitDir(emptyGitDir); err != nil {
		return nil, err
	}
	return q.askIn(emptyGitDir, workTree)
}

// isOfThePresent reports whether the repository's own folders have these rules, with no link on the way.
func (q *question) isOfThePresent() bool {
	for dir, text := range q.rules {
		folder := filepath.Join(q.root, dir)
		if places.RealAsFarAsItExists(folder) != folder || presentRules(folder) != text {
			return false
		}
	}
	return files.Exists(q.root)
}

func (q *question) writeRules(workTree string) error {
	errs := []error{os.Mkdir(workTree, 0o700)}
	for dir, text := range q.rules {
		if folder := filepath.Join(workTree, dir); text != "" {
			errs = append(errs, os.MkdirAll(folder, 0o700))
			errs = append(errs, os.WriteFile(filepath.Join(folder, ".gitignore"), []byte(text), 0o600))
		}
	}
	// A rule that ends in a slash matches only what is a folder.
	for _, a := range q.paths {
		if a.isFolder {
			errs = append(errs, os.MkdirAll(filepath.Join(workTree, a.name), 0o700))
		}
	}
	return errors.Join(errs...)
}

// makeGitDir makes the least that git takes for a repository.
func makeGitDir(dir string) error {
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects"), 0o700),
		os.MkdirAll(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
}

func (q *question) askIn(gitDir, workTree string) (map[string]bool, error) {
	var input strings.Builder
	for name := range namesOf(q.paths) {
		input.WriteString("./" + name + "\x00") // a name may start with a colon, which git would take for magic
	}
	out, err := gitIn(gitDir, workTree).AskWith(input.String(), "check-ignore", "--no-index", "--stdin", "-z")
	if failure, is := errors.AsType[*gitcmd.Error](err); is && failure.IsNo {
		return nil, nil
	}
	return setOf(out), err
}

func trackedAmong(root string, paths []asked) map[string]bool {
	// A command line has its limits, and git compares each of its names with each tracked file.
	const mostNamed = 20
	names := slices.Collect(maps.Keys(namesOf(paths)))
	switch {
	case len(names) == 0, !files.Exists(root):
		return nil
	case len(names) > mostNamed:
		return trackedIn(root)
	}
	return trackedIn(root, names...)
}

// gitIn returns a git that runs nothing which the repository names: no monitor, and no fetch of a missing object.
func gitIn(gitDir, workTree string) *gitcmd.Git {
	// A hook that runs agentsh has variables which point git at another index or repository.
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG")
	})
	return &gitcmd.Git{
		Dir:     workTree,
		Globals: []string{"--git-dir", gitDir, "--work-tree", workTree, "-c", "core.fsmonitor="},
		Env:     append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="),
	}
}

func namesOf(paths []asked) map[string]bool {
	names := map[string]bool{}
	for _, a := range paths {
		names[a.name] = true
	}
	return names
}

func setOf(answer string) map[string]bool {
	set := map[string]bool{}
	for _, item := range gitcmd.Items(answer) {
		set[item] = true
	}
	return set
}
