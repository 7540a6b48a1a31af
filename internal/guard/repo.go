package guard

import (
	"os/exec"
	"slices"
	"strings"
)

// repo asks git about a repository, as the judged command would find it. When
// git cannot answer, the command would fail too, and so nothing is refused.
type repo struct {
	guard   *Guard
	dir     string
	globals []string // the command's options before its subcommand
}

func (r repo) run(args ...string) (string, bool) {
	cmd := exec.Command(RealProgram("git"), slices.Concat([]string{"--no-optional-locks"}, r.globals, []string{"-c", "core.quotePath=true"}, args)...)
	cmd.Dir, cmd.Env = r.dir, r.guard.GitEnv
	cmd.Env = append(cmd.Environ(), "LC_ALL=C")
	out, err := cmd.Output()
	return string(out), err == nil
}

func (r repo) resolves(revision string) bool {
	_, ok := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	return ok
}

// change is an entry of `git status --porcelain`. The path is from the root.
type change struct {
	staged, unstaged byte
	path             string
}

func (c change) untracked() bool { return c.staged == '?' }

func (c change) unmerged() bool {
	return c.staged == 'U' || c.unstaged == 'U' || c.staged == 'A' && c.unstaged == 'A'
}

// work returns the paths that lost picks among those with content that no
// commit has. A deleted file has none, and ignored files are not work.
func (r repo) work(lost func(change) bool, pathspecs ...string) (paths []string) {
	out, _ := r.run(append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all", "--"}, pathspecs...)...)
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) < len("XY p") {
			continue
		}
		c := change{entry[0], entry[1], entry[3:]}
		if strings.Trim(entry[:2], " D") != "" && lost(c) {
			paths = append(paths, c.path)
		}
	}
	return paths
}

// overwritten returns the work that is lost when the files become those of a
// revision: every change to a tracked file, and the untracked files in its way.
func (r repo) overwritten(revision string, pathspecs ...string) []string {
	var taken map[string]bool // true for the revision's files, false for its folders
	return r.work(func(c change) bool {
		if !c.untracked() {
			return true
		}
		if taken == nil {
			taken = map[string]bool{}
			out, _ := r.run("ls-tree", "-r", "-z", "--name-only", "--full-tree", "--end-of-options", revision)
			for path := range strings.SplitSeq(out, "\x00") {
				for isFile := true; path != ""; path, isFile = parentOf(path), false {
					taken[path] = isFile
				}
			}
		}
		if _, clash := taken[c.path]; clash {
			return true
		}
		for path := parentOf(c.path); path != ""; path = parentOf(path) {
			if taken[path] {
				return true
			}
		}
		return false
	}, pathspecs...)
}

func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// suggest is a git command for the same repository.
func (r repo) suggest(args ...string) []string {
	command := []string{"git"}
	for i, word := range r.globals {
		if word == "-C" && i+1 < len(r.globals) {
			command = append(command, word, r.globals[i+1])
		}
	}
	return append(command, args...)
}

func (r repo) refuseLoss(what string, work []string) *Refusal {
	if len(work) == 0 {
		return nil
	}
	safer := r.suggest("stash", "push", "--include-untracked")
	// git cannot stash in the middle of a conflict.
	if conflicts, _ := r.run("ls-files", "--unmerged"); conflicts != "" {
		safer = r.suggest("reset", "--merge")
	}
	return &Refusal{what, "it would destroy work that is in no commit, in " + count(work), safer}
}
