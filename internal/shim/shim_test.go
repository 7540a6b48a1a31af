//go:build unix

package shim

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/nowait"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

const shellsPID = 100

// lineage is the command lines from an agent's shell down to the shim. Each is the child of the one before.
type lineage struct {
	lines []string
	stdin proc.Kind
}

func (l lineage) Process(pid int) (proc.Process, error) {
	at := pid - shellsPID
	if at < 0 || at >= len(l.lines) {
		return proc.Process{}, os.ErrNotExist
	}
	args := strings.Fields(l.lines[at])
	return proc.Process{PID: pid, Parent: pid - 1, Name: args[0], Args: args}, nil
}

func (lineage) Environ(int) ([]string, error)        { return nil, os.ErrPermission }
func (lineage) Reads(int, proc.Stream) (bool, error) { return false, nil }

func (l lineage) Stream(_, fd int) (proc.Stream, error) {
	if fd == 0 {
		return proc.Stream{Kind: l.stdin}, nil
	}
	return proc.Stream{Kind: proc.Pipe}, nil
}

// below returns the lineage of a command that an agent's shell has started through these programs.
func below(programs ...string) lineage {
	return lineage{lines: append([]string{"bash -c line"}, programs...)}
}

func (l lineage) prepare(line string) (real realProgram, readSettings bool, err error) {
	l.lines = append(l.lines, line)
	load := func() *startup.Session {
		readSettings = true
		s := startup.Load()
		world := *s.World
		world.Processes = l
		world.PID = shellsPID + len(l.lines) - 1
		world.Parent = world.PID - 1
		world.HasTerminal = func() bool { return false }
		s.Detector = detect.New(&world, s.Catalog)
		return s
	}
	argv := strings.Fields(line)
	real, err = prepare(shimdir.Call{Argv0: argv[0]}, argv[1:], load)
	return real, readSettings, err
}

// outcome says in a word how far a command gets. It runs nothing.
func (l lineage) outcome(line string) string {
	real, readSettings, err := l.prepare(line)
	switch {
	case exit.Of(err).Code == exit.Refused:
		return "refused"
	case err != nil:
		return err.Error()
	case !real.cure.IsZero():
		return "cured"
	case real.kept != nil:
		return "admitted"
	case readSettings:
		return "passed"
	}
	return "passed at once"
}

func inAgentsShell(t *testing.T, settings string) {
	h := scratch.New(t, `mkdir Documents; echo 1 >Documents/a
		git init -q work; cd work; echo old >file; git add file; git commit -qm first; echo new >file`).Adopt()
	h.Write(".config/agentsh/config.toml", settings)
	t.Chdir(h.Path("work"))
	t.Setenv(envvar.Detected, "true")
	t.Setenv(envvar.Agent, "test")
	t.Setenv(envvar.ShellPID, strconv.Itoa(shellsPID))
}

func TestWhoStartedACommandDecidesWhatIsRefused(t *testing.T) {
	inAgentsShell(t, "")
	for _, c := range []struct {
		from       lineage
		line, want string
	}{
		{below(), "git reset --hard", "refused"},
		{below("timeout 9 git"), "git reset --hard", "refused"},
		{below("sh -c line"), "git reset --hard", "refused"},
		{below("retry 3 git reset --hard"), "git reset --hard", "refused"},
		{below("make clean"), "git reset --hard", "admitted"},
		{below("sh clean.sh"), "git reset --hard", "admitted"},
		{below("make clean"), "rm -rf ../Documents", "refused"},
		{below(), "rm file", "admitted"},
	} {
		scratch.Equal(t, strings.Join(c.from.lines, ", ")+", "+c.line, c.from.outcome(c.line), c.want)
	}
}

func TestNothingOfAPersonsIsRefused(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{envvar.Detected, "false", "passed at once"},
		{"AI_AGENT", "test_harness", "passed at once"},
		{envvar.ErrandPID, strconv.Itoa(shellsPID), "passed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			inAgentsShell(t, "")
			t.Setenv(c.name, c.value)
			scratch.Equal(t, "the outcome", below().outcome("git reset --hard"), c.want)
		})
	}
}

func TestAHarmlessCommandReadsTheSettingsOnlyForARule(t *testing.T) {
	inAgentsShell(t, "guard.deny = ['npm publish']")
	t.Setenv(envvar.Rules, "npm")
	for line, want := range map[string]string{
		"git status":  "passed at once",
		"npm test":    "passed",
		"npm publish": "refused",

		"docker compose ps":        "passed at once",
		"npx prisma generate":      "passed at once",
		"docker exec db rm -rf /":  "passed at once",
		"dropdb shop_test":         "passed",
		"npx prisma migrate reset": "refused",
	} {
		scratch.Equal(t, line, below().outcome(line), want)
	}
}

func TestAProgramIsCuredUnlessItCanBeAnswered(t *testing.T) {
	inAgentsShell(t, "keep = ['nano']")
	isCured := func(stdin proc.Kind, line string) bool {
		from := below()
		from.stdin = stdin
		return from.outcome(line) == "cured"
	}
	scratch.Equal(t, "an editor", isCured(proc.Terminal, "vim file"), true)
	scratch.Equal(t, "one that is piped its keys", isCured(proc.Pipe, "vim file"), false)
	scratch.Equal(t, "one that the user keeps", isCured(proc.Terminal, "nano file"), false)
	t.Setenv(envvar.Stdin, envvar.StdinOpen)
	scratch.Equal(t, "one that the agent can type into", isCured(proc.Terminal, "vim file"), false)
}

func TestAProgramThatCannotRunSaysWhy(t *testing.T) {
	h := scratch.New(t, "").Adopt()
	h.Write("bin/screenful", "#!/bin/sh\nexit 1\n")
	t.Setenv("PATH", h.Path("bin"))
	cured := realProgram{call: shimdir.Call{Argv0: "screenful"}, cure: nowait.Cure{Instead: "use another"}}
	scratch.Fails(t, cured.start(), "screenful needs a person", "use another")
	scratch.Equal(t, "the code for a missing one", exit.Of(Run(shimdir.Call{Argv0: "not-installed"}, nil)).Code, 127)
}

func TestAGitCommandThatIsNotUnderstoodGetsACheckpoint(t *testing.T) {
	for _, c := range []struct {
		settings, line string
		projects       int
	}{
		{"", "git stash", 1},
		{"", "git frobnicate", 1},
		{"", "git commit -m message", 0},
		{"", "git restore file", 0},
		{"checkpoints.enabled = false", "git stash", 0},
	} {
		inAgentsShell(t, c.settings)
		below().outcome(c.line)
		scratch.Equal(t, c.settings+" "+c.line, len(startup.Load().History().Checkpoints.Projects()), c.projects)
	}
}
