package guard

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/names"
)

// repo asks git about a repository, as the judged command would find it.
type repo struct {
	guard   *Guard
	dir     string
	globals []string // the command's options before its subcommand
	// failure is the first reason that git gave for having no answer.
	failure string
}

// answerLimit is how long git may take over a question.
const answerLimit = time.Minute

func (r *repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, RealProgram("git"), slices.Concat([]string{"--no-optional-locks"}, r.globals, []string{"-c", "core.quotePath=true"}, args)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.dir, r.guard.Env, time.Second
	cmd.Env = append(cmd.Environ(), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

// run returns what git prints, and whether it succeeds. Exit code 1 is git's no, and not a failure.
func (r *repo) run(args ...string) (string, bool) {
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	out, err := r.command(ctx, args...).Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.ExitCode() != 1 {
		reason, _, _ := strings.Cut(string(exit.Stderr), "\n")
		r.failure = cmp.Or(r.failure, reason, err.Error())
	}
	return string(out), err == nil
}

// line is run for an answer of one line.
func (r *repo) line(args ...string) string {
	out, _ := r.run(args...)
	return strings.TrimSuffix(out, "\n")
}

// list is run for an answer whose items end in NUL.
func (r *repo) list(args ...string) []string {
	out, _ := r.run(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

func (r *repo) root() string { return r.line("rev-parse", "--show-toplevel") }

func (r *repo) resolves(revision string) bool {
	_, ok := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	return ok
}

// absent reports whether git has said that there is no repository with files here.
func (r *repo) absent() bool {
	return slices.ContainsFunc([]string{"not a git repository", "cannot change to", "must be run in a work tree"},
		func(text string) bool { return strings.Contains(r.failure, text) })
}

// canBeNamed reports whether advice can name this repository as the command did.
// A setting may hold a token, and a variable may have been given for one command only.
func (r *repo) canBeNamed() bool {
	hasPrefix := func(list []string, prefixes ...string) bool {
		return slices.ContainsFunc(list, func(word string) bool { _, found := cutAnyPrefix(word, prefixes...); return found })
	}
	return !hasPrefix(r.globals, "-c", "--config-env") &&
		!hasPrefix(r.command(context.Background()).Env, "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=")
}

// refuseLoss refuses to lose work, and also if git could not tell whether there is any.
func (r *repo) refuseLoss(what string, work []change) *Refusal {
	if r.failure != "" {
		return &Refusal{What: what, Loss: "git cannot tell whether work would be lost (" + names.Show(r.failure) + ")"}
	}
	if len(work) == 0 {
		return nil
	}
	var paths []string
	for _, c := range work {
		paths = append(paths, c.path)
	}
	paths = slices.Compact(paths)
	refusal, root := &Refusal{What: what, Loss: "it would destroy work that is in no commit, in " + names.Some("file", paths)}, r.root()
	for _, path := range paths {
		refusal.Paths = append(refusal.Paths, filepath.Join(root, path))
	}
	return refusal
}

func cutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(text, prefix); found {
			return rest, true
		}
	}
	return text, false
}
