//go:build unix

package toolenv

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// agent runs its commands in the folder "work" of a throw-away home. Its tools note each run in ~/runs.
type agent struct {
	*scratch.Home
	t    *testing.T
	run  Run
	dir  string
	keep []string
}

func newAgent(t *testing.T, script string) *agent {
	h := scratch.New(t, "mkdir -p work/sub bin tmp; : >runs\n"+script)
	h.Env = append(h.Env, "PATH="+h.Path("bin")+":"+os.Getenv("PATH"), "TMPDIR="+h.Path("tmp"))
	return &agent{Home: h.Adopt(), t: t, run: runOfProcess(t, os.Getpid()), dir: "work"}
}

func runOfProcess(t *testing.T, pid int) Run {
	start, err := proc.StartOf(pid)
	if err != nil {
		t.Fatal(err)
	}
	return Run{Agent: "test", PID: pid, Start: start}
}

// inherit sets variables until the test ends.
func (a *agent) inherit(entries ...string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		a.t.Setenv(name, value)
	}
}

// try returns the environment of the next command.
func (a *agent) try() ([]string, error) {
	changes, err := FillIn(Command{
		Dir:   a.Path(a.dir),
		Env:   os.LookupEnv,
		Dirs:  places.Locate(os.LookupEnv),
		Keeps: func(word string) bool { return slices.Contains(a.keep, word) },
		Run:   func() Run { return a.run },
	})
	return changes.Apply(os.Environ()), err
}

// sees checks the next command's variables, given as NAME=VALUE, or as NAME for one that is unset.
func (a *agent) sees(wanted ...string) {
	a.t.Helper()
	environ, err := a.try()
	if err != nil {
		a.t.Fatal(err)
	}
	for _, want := range wanted {
		got := nameOf(want)
		if value, isSet := proc.EnvOf(environ...)(got); isSet {
			got += "=" + value
		}
		scratch.Equal(a.t, "the variable", got, want)
	}
}

func (a *agent) hasRun(what string, times int) {
	a.t.Helper()
	scratch.Equal(a.t, "the runs "+what, strings.Count(a.Read("runs"), "\n"), times)
}

func setLimit(t *testing.T, to time.Duration) {
	usual := limit
	limit = to
	t.Cleanup(func() { limit = usual })
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func TestAFolderWithNeitherFileAsksForNothing(t *testing.T) {
	a := newAgent(t, "")
	a.Write("bin/mise", "#!/bin/sh\necho >>~/runs\n")
	a.Write("bin/direnv", "#!/bin/sh\necho >>~/runs\n")
	a.Write(".tool-versions", "node 18\n")
	a.inherit("DIRENV_DIR=-/elsewhere")
	a.sees("DIRENV_DIR=-/elsewhere")
	a.hasRun("of either tool", 0)
	scratch.Equal(t, "what is stored", a.Sh("find . -name agentsh"), "")
}

func TestMiseFillsInAfterDirenv(t *testing.T) {
	a := withEnvrc(t, "export STAGE=direnv")
	a.Write("work/.tool-versions", "node 18\n")
	a.Write("bin/mise", "#!/bin/sh\n"+`echo "{\"STAGE\": \"mise\", \"SEEN\": \"$STAGE\"}"`)
	a.sees("STAGE=direnv", "SEEN=direnv")
}
