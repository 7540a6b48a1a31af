package gitcmd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// These say that git has not been heard out. Any other error is its answer.
var (
	ErrMissing = errors.New("git is not installed")
	ErrLate    = errors.New("git has not answered in time")
)

// AskInert returns what git prints about the work tree at root, for a question that nobody has typed.
// git runs nothing that the repository names, provided that the question reads no file's content.
// A zero deadline stands for the usual limit.
func AskInert(root string, deadline time.Time, args ...string) (string, error) {
	var out bytes.Buffer
	if err := RunInert(root, deadline, nil, &out, args...); err != nil {
		return "", err
	}
	return out.String(), nil
}

// RunInert is AskInert with streams, which may be nil.
func RunInert(root string, deadline time.Time, stdin io.Reader, stdout io.Writer, args ...string) error {
	// With such a PATH, git itself would be the repository's.
	if program := shimdir.Real("git"); !filepath.IsAbs(program) || files.Within(program, root) {
		return ErrMissing
	}
	if deadline.IsZero() {
		deadline = time.Now().Add(answerLimit)
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	g := Git{
		Dir:     root,
		Globals: []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull},
		Env: append(slices.DeleteFunc(os.Environ(), steersGit),
			"GIT_CEILING_DIRECTORIES="+filepath.Dir(root),
			"GIT_NO_LAZY_FETCH=1",
			"GIT_ALLOW_PROTOCOL=none", // for a git that is too old for the line above
		),
	}
	err := g.run(ctx, stdin, stdout, args)
	if err != nil && ctx.Err() != nil {
		return ErrLate
	}
	return err
}

// steersGit is true of a variable that may be meant for another repository or index, as in a hook.
func steersGit(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	findsSettings := slices.Contains([]string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}, name)
	return strings.HasPrefix(name, "GIT_") && !findsSettings
}
