//go:build unix

package history

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestTheLogFoldsQuietCommandsAndBuilds(t *testing.T) {
	f := newFixture(t, "git init -q; printf '.env\\nout\\n' >.gitignore; touch .env a")
	for _, script := range []string{
		"true", "mkdir out; cd out; touch 1 2 3 4 5", "for f in out/*; do echo >$f; done", "echo >.env", "true", "true", "rm -r out",
	} {
		f.step(script)
	}
	var got []string
	for _, line := range f.log().Lines {
		got = append(got, fmt.Sprint(len(line.Changes), line.Quiet, line.Built))
	}
	scratch.Equal(t, "the changes, quiet commands and built files", strings.Join(got, ", "), "5 0 0, 0 2 0, 1 0 0, 0 3 10")
	h := f.open()
	project := h.ProjectOf(f.dir)
	scratch.Equal(t, "the rows of one path", len(h.Log(Query{Project: project, Path: f.Path("p/.env"), Most: 9}).Lines), 1)
	scratch.Equal(t, "whether there is more", h.Log(Query{Project: project, Most: 3}).HasMore, true)
}

func TestACommandIsOneRow(t *testing.T) {
	f := newFixture(t, "touch a b")
	first, second := f.remove("a"), f.remove("b")
	lines := f.log().Lines
	scratch.Equal(t, "the rows", len(lines), 2)
	scratch.Equal(t, "their entries", lines[0].Entries[0].ID+lines[1].Entries[0].ID, second+first)
}

func TestAnEntryGoesToItsOwnShellsCommandThoughAnotherHasStartedSince(t *testing.T) {
	f := newFixture(t, "touch a")
	h := f.open()
	for _, shell := range []int{11, 12} {
		step := checkpoint.Step{Time: time.Now(), Agent: "test", Command: fmt.Sprint(shell), Shell: shell}
		scratch.Equal(t, "the error", h.Checkpoints.RecordWhole(h.ProjectOf(f.dir), step), nil)
	}
	f.keep(keep.Entry{Shell: 11}, effect.File{}, "a")
	lines := f.log().Lines
	scratch.Equal(t, "the older row", fmt.Sprint(lines[1].Command, len(lines[1].Entries)), "111")
}

func TestNoChangeIsSaidOnlyIfItIsKnown(t *testing.T) {
	for script, want := range map[string]Certainty{"touch a": AllKnown, "mkdir -p node_modules/dep": RecordedKnown} {
		f := newFixture(t, script)
		f.step("sh -c :; make -v")
		scratch.Equal(t, "the certainty with "+script, f.log().Lines[0].Certainty, want)
	}
}

func TestAChangeOfWhatIsLeftOutIsShown(t *testing.T) {
	f := newFixture(t, "head -c 3000000 /dev/zero >large")
	f.limits.MaxSize = 2e6
	f.step("echo >large")
	scratch.Equal(t, "the change", f.log().Lines[0].Changes[0].Path, "large")
}

func TestStepsGoByTheirSequenceWhenTheClockIsSetBack(t *testing.T) {
	f := newFixture(t, "echo 1 >a")
	f.step("echo 2 >a")
	h := f.open()
	late := checkpoint.Step{Time: time.Now().Add(-time.Hour), Command: "late"}
	scratch.Equal(t, "the error", h.Checkpoints.RecordWhole(h.ProjectOf(f.dir), late), nil)
	f.sh("echo 3 >a")
	scratch.Equal(t, "the newest", f.log().Lines[0].Command, "late")
	f.must(f.rewind("start"))
	f.has("cat a", "1")
}

func TestACommitIsAChangeOfGitsFolder(t *testing.T) {
	main := newFixture(t, "echo 1 >a; "+repository+"; git worktree add -q ../side")
	for _, f := range []*fixture{main, main.in("side")} {
		settle()
		f.step("git status")
		f.step("git commit -qm more --allow-empty")
		lines := f.log().Lines
		if len(lines) != 2 || len(lines[0].Git) != 1 || lines[0].Git[0].Subject != "more" || lines[1].Quiet != 1 {
			t.Errorf("in %s, got %+v", f.project, lines)
		}
	}
}
