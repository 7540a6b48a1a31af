// Package gitcmd is the one way in which agentsh runs git.
package gitcmd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Git runs the real git, past its shim, in one place.
type Git struct {
	Dir string
	// Globals are the options before the subcommand.
	Globals []string
	// Env is the environment; nil is this process's own.
	Env []string

	answers map[string]answer
}

type answer struct {
	text string
	err  error
}

// Error is git's reason for failing.
type Error struct {
	Reason string
	// IsNo marks exit code 1, which for a question is an answer and no failure.
	IsNo bool
}

func (e *Error) Error() string { return "git: " + names.Show(e.Reason) }

// answerLimit is how long git may take over a question.
const answerLimit = time.Minute

// Ask returns what git prints, without the last newline. git hears each question only
// once, so a Git must not outlive the state that it was asked about.
func (g *Git) Ask(args ...string) (string, error) { return g.AskWith("", args...) }

// AskWith is Ask with text for git's stdin.
func (g *Git) AskWith(input string, args ...string) (string, error) {
	key := strings.Join(args, "\x00") + "\x00\x00" + input
	if known, found := g.answers[key]; found {
		return known.text, known.err
	}
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	var out bytes.Buffer
	err := g.run(ctx, strings.NewReader(input), &out, args)
	if g.answers == nil {
		g.answers = map[string]answer{}
	}
	g.answers[key] = answer{strings.TrimSuffix(out.String(), "\n"), err}
	return g.answers[key].text, err
}

// Line is Ask for a caller to whom a failure is an empty answer.
func (g *Git) Line(args ...string) string {
	if text, err := g.Ask(args...); err == nil {
		return text
	}
	return ""
}

// Run has git do something, for as long as that takes. The streams may be nil.
func (g *Git) Run(stdin io.Reader, stdout io.Writer, args ...string) error {
	return g.run(context.Background(), stdin, stdout, args)
}

// Environ returns the environment that git starts from.
func (g *Git) Environ() []string {
	if g.Env == nil {
		return os.Environ()
	}
	return slices.Clone(g.Env)
}

func (g *Git) run(ctx context.Context, stdin io.Reader, stdout io.Writer, args []string) error {
	// A question must not rewrite the index, and its answer must not depend on the user's language.
	args = slices.Concat([]string{"--no-optional-locks"}, g.Globals, []string{"-c", "core.quotePath=true"}, args)
	cmd := exec.CommandContext(ctx, shimdir.Real("git"), args...)
	// git may be a shell script, as a version manager's is. Taken for an agent's, its shells would record, and so ask git again.
	cmd.Env = append(g.Environ(), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", envvar.Mode+"=human")
	// A deleted folder cannot be entered, but this process is still in it.
	if files.Exists(g.Dir) {
		cmd.Dir = g.Dir
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, stdout, &stderr, time.Second
	err := cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return &Error{Reason: reason(stderr.String(), err), IsNo: cmd.ProcessState != nil && cmd.ProcessState.ExitCode() == 1}
}

// reason picks git's own complaint. Warnings may come before it, as from the stub that macOS has for git.
func reason(stderr string, err error) string {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	for _, prefix := range []string{"fatal: ", "error: "} {
		if at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, prefix) }); at >= 0 {
			return lines[at]
		}
	}
	if last := lines[len(lines)-1]; last != "" {
		return last
	}
	return err.Error()
}

// Items splits an answer whose items end in NUL.
func Items(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == 0 })
}

// valuedGlobals are git's own options that take the next argument.
var valuedGlobals = []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source", "--shallow-file"}

// Split returns git's own options, and the subcommand with its arguments. A call for help has no subcommand.
func Split(args []string) (globals, command []string) {
	isHelp := func(arg string) bool { return arg == "-h" || arg == "--help" }
	end := 0
	for ; end < len(args) && strings.HasPrefix(args[end], "-"); end++ {
		if arg := args[end]; isHelp(arg) || arg == "-v" || arg == "--version" {
			return nil, nil
		} else if slices.Contains(valuedGlobals, arg) {
			end++
		}
	}
	if end >= len(args) || end+1 < len(args) && isHelp(args[end+1]) {
		return nil, nil
	}
	return args[:end:end], args[end:]
}
