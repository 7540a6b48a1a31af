package git

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// repo asks git about a repository, as the judged command would find it.
type repo struct {
	git *gitcmd.Git
	// failure is the first reason that git gave for having no answer.
	failure string
}

// repoOf returns the repository of a call, and its subcommand with the arguments.
func repoOf(c cmdline.Command, env []string) (r *repo, words []string) {
	globals, words := gitcmd.Split(c.Args())
	return &repo{git: &gitcmd.Git{Dir: c.Dir, Globals: globals, Env: env}}, words
}

// at returns another repository, such as a submodule.
func (r *repo) at(dir string) *repo { return &repo{git: &gitcmd.Git{Dir: dir, Env: r.git.Env}} }

// ask returns what git prints and whether it succeeds, and notes a failure.
func (r *repo) ask(args ...string) (string, bool) {
	out, err := r.git.Ask(args...)
	var failed *gitcmd.Error
	if errors.As(err, &failed) && !failed.IsNo {
		r.failure = cmp.Or(r.failure, failed.Reason)
	}
	return out, err == nil
}

func (r *repo) line(args ...string) string {
	out, _ := r.ask(args...)
	return out
}

func (r *repo) list(args ...string) []string { return gitcmd.Items(r.line(args...)) }

// location returns the root of the work tree, and the way from there to where git works.
func (r *repo) location() (root, prefix string) {
	root, prefix, _ = strings.Cut(r.git.Line("rev-parse", "--show-toplevel", "--show-prefix"), "\n")
	return filepath.FromSlash(root), prefix
}

func (r *repo) root() string {
	root, _ := r.location()
	return root
}

// folder is where git works, after any -C.
func (r *repo) folder() string { return filepath.Join(r.location()) }

// inGit starts the record of what is lost inside this repository.
func (r *repo) inGit() effect.Repository {
	return effect.Repository{Dir: effect.Path(r.line("rev-parse", "--absolute-git-dir")), Root: effect.Path(r.root())}
}

// object returns the object that a revision names, or "".
func (r *repo) object(revision string) string {
	return r.git.Line("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
}

// isAbsent reports whether git has said that there is no repository with files here.
func (r *repo) isAbsent() bool {
	return r.failedWith("not a git repository", "cannot change to", "must be run in a work tree")
}

func (r *repo) failedWith(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(r.failure, text) })
}

// advice names the repository in each step as the command did, or returns nil if it
// cannot. A setting may hold a token, and a variable may have been given for one command only.
func (r *repo) advice(steps [][]string) (advice [][]string) {
	if anyHasPrefix(r.git.Globals, "-c", "--config-env") || namesRepository(r.git.Environ()) {
		return nil
	}
	for _, step := range steps {
		advice = append(advice, slices.Concat([]string{"git"}, r.git.Globals, step))
	}
	return advice
}

// namesRepository reports whether variables tell git where a repository or its index is.
func namesRepository(environ []string) bool {
	return anyHasPrefix(environ, "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=")
}

// harmOfLosing is the harm in losing work, and also if git could not tell whether there is any.
func (r *repo) harmOfLosing(what string, work []change) *effect.Harm {
	if r.failure != "" {
		return &effect.Harm{What: what, Loss: "git cannot tell whether work would be lost (" + names.Show(r.failure) + ")"}
	}
	if len(work) == 0 {
		return nil
	}
	var paths []string
	for _, c := range work {
		paths = append(paths, c.path)
	}
	paths = slices.Compact(paths)
	return &effect.Harm{What: what, Loss: "it would destroy work that is in no commit, in " + names.Some("file", paths), Paths: r.absolute(paths)}
}

// absolute returns the paths that are given from the root.
func (r *repo) absolute(fromRoot []string) (paths []string) {
	for _, path := range fromRoot {
		paths = append(paths, filepath.Join(r.root(), path))
	}
	return paths
}

// HarmOfDeleting returns the harm in deleting these entries of a repository's root, or nil.
func HarmOfDeleting(root string, entries map[string]bool, env []string) *effect.Harm {
	r := &repo{git: &gitcmd.Git{Dir: root, Env: env}}
	work := slices.DeleteFunc(r.work(always), func(c change) bool {
		top, _, _ := strings.Cut(c.path, "/")
		return !entries[top]
	})
	return r.harmOfLosing("rm -r", r.inNoCommit(work, taking{index: true, head: "HEAD"}))
}

func anyHasPrefix(words []string, prefixes ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		_, found := cutAnyPrefix(word, prefixes...)
		return found
	})
}

func cutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(text, prefix); found {
			return rest, true
		}
	}
	return text, false
}
