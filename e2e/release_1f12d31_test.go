//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// The ids in testdata/1f12d31.txtar, whose head lists the commands.
const (
	frozenEdit       = "5042c7e7"
	frozenLargeEdit  = "0020101b"
	frozenWrongEdit  = "40925a15"
	frozenRewind     = "eaca8f32"
	frozenTooLarge   = "a089a1fc"
	frozenPartial    = "90c32d01"
	frozenLaterEdit  = "4090c79c"
	frozenUnrecorded = "1510fd06"

	frozenRefusal      = "12a15fab"
	frozenKeptFolder   = "9a3eb50b"
	frozenKeptCheckout = "e115a51e"
	frozenKeptBranch   = "62ab86ad"
	frozenKeptRewind   = "dce8a9e3"
)

// thirdRelease returns a home with what release 1f12d31 stored.
func thirdRelease(t *testing.T) *home {
	t.Parallel()
	h := newHome(t)
	h.thawThirdRelease()
	return h
}

func (h *home) thawThirdRelease() {
	h.frozenRepository()
	h.thaw("1f12d31")
}

// holds compares files with what they should hold, and prints no large one.
func (h *home) holds(folder string, want map[string]string) {
	h.t.Helper()
	for name, content := range want {
		if got := h.read(folder + "/" + name); got != content {
			h.t.Errorf("%s/%s has %d bytes, %.40q; want %d, %.40q", folder, name, len(got), got, len(content), content)
		}
	}
}

var (
	firstLarge = strings.Repeat("the first large\n", 70000)
	otherLarge = strings.Repeat("the other large\n", 80000)

	frozenStart = map[string]string{
		"tracked": "new\n", "large.txt": firstLarge, "huge.txt": absent,
		"src/app.txt": "one\n", "src/made.txt": absent, "src/é b.bin": "\x00\xff\r\n",
		"drafts/plan.txt": "plan\n",
	}
	frozenEnd = map[string]string{
		"tracked": "old\n", "large.txt": otherLarge, "huge.txt": "shrunk\n", "main.o": "built\n",
		"src/app.txt": "four\n", "src/made.txt": "later\n", "src/é b.bin": "\x00\xff\r\n",
		"drafts/plan.txt": absent,
	}
)

// requireDrafts checks the link, the program and the empty folder that the agent deleted.
func (h *home) requireDrafts() {
	h.t.Helper()
	const look = "cd drafts; readlink link; cat plan.txt; ./run; ls -d empty"
	h.prints(h.run("sh", "-ec", look), "plan.txt\nplan\nempty\n")
}

// changes returns the "changes" that a command prints as JSON, as in "M a, D b".
func (h *home) changes(args ...string) string {
	h.t.Helper()
	var result struct {
		Changes []struct{ Path, Status string }
	}
	check(json.Unmarshal([]byte(h.succeed(slices.Concat([]string{"agentsh"}, args, []string{"--json"})...)), &result))
	var list []string
	for _, change := range result.Changes {
		list = append(list, change.Status+" "+strings.TrimPrefix(change.Path, h.path("work")+"/"))
	}
	return strings.Join(list, ", ")
}

func TestTheThirdReleasesLogIsWhole(t *testing.T) {
	h := thirdRelease(t)
	var log struct {
		Entries []struct{ ID, Command, Outcome string }
		Steps   []struct {
			ID, Agent, Command string
			Partial            bool
		}
	}
	check(json.Unmarshal([]byte(h.succeed("agentsh", "log", "--json")), &log))
	var steps, partial, entries []string
	for _, step := range slices.Backward(log.Steps) {
		steps = append(steps, fmt.Sprintf("%s %s: %s", step.ID, step.Agent, step.Command))
		if step.Partial {
			partial = append(partial, step.ID)
		}
	}
	for _, entry := range slices.Backward(log.Entries) {
		entries = append(entries, fmt.Sprintf("%s %s: %s", entry.ID, entry.Outcome, entry.Command))
	}
	h.equal("the steps", strings.Join(steps, "\n"), `5042c7e7 test: echo > src/app.txt; echo
0020101b test: yes; head > large.txt
7f080b63 test: git reset
bc57422f test: rm drafts
f6413e26 test: git checkout tracked
5c4ed357 test: git branch
40925a15 test: echo > src/app.txt
eaca8f32 : agentsh rewind
b1598733 test: yes; head
a089a1fc test: echo > huge.txt
90c32d01 test: echo > src/app.txt
4090c79c test: echo > src/made.txt
1510fd06 test: echo > src/app.txt`)
	h.equal("the partial steps", strings.Join(partial, " "), frozenPartial+" "+frozenUnrecorded)
	h.equal("the entries", strings.Join(entries, "\n"), `12a15fab refused: git reset
9a3eb50b kept: rm
e115a51e kept: git checkout
62ab86ad kept: git branch
dce8a9e3 kept: agentsh rewind`)
}

func TestTheThirdReleasesStepsAreShownAndCompared(t *testing.T) {
	h := thirdRelease(t)
	h.equal("the first step", h.changes("show", frozenEdit), "M src/app.txt, A src/made.txt")
	h.equal("the step with a large file", h.changes("show", frozenLargeEdit), "M large.txt")
	h.contains(h.succeed("agentsh", "show", frozenRewind), "\n-wrong\n+two\n")
	h.contains(h.succeed("agentsh", "show", frozenRefusal, "--json"), "in no commit", h.path("work/tracked"))
	h.contains(h.succeed("agentsh", "show", frozenKeptFolder, "--json"), h.path("work/drafts"))
	h.equal("what has changed since the partial step", h.changes("diff", frozenPartial), "? src/app.txt, M src/made.txt")

	h.write("patch", h.succeed("agentsh", "diff", "start"))
	h.succeed("git", "apply", "-R", h.path("patch"))
	h.holds("work", frozenStart)
}

func TestTheThirdReleasesCheckpointsAreRestored(t *testing.T) {
	h := thirdRelease(t)
	for id, want := range map[string]map[string]string{
		frozenLargeEdit: {"src/app.txt": "two\n", "src/made.txt": "made\n", "large.txt": firstLarge},
		frozenWrongEdit: {"src/app.txt": "two\n", "tracked": "old\n", "large.txt": otherLarge, "drafts/run": absent},
		frozenRewind:    {"src/app.txt": "wrong\n"},
		frozenLaterEdit: {"src/app.txt": "three\n", "src/made.txt": "made\n", "huge.txt": "shrunk\n"},
	} {
		h.succeed("agentsh", "rewind", id, "--to", h.path(id))
		h.holds(id, want)
	}
	h.succeed("agentsh", "rewind", "start", "--yes")
	h.holds("work", frozenStart)
	h.holds("work", map[string]string{"main.o": "built\n"})
	h.requireDrafts()
	h.succeed("agentsh", "undo")
	h.holds("work", frozenEnd)
}

func TestWhatTheThirdReleaseDidNotRecordIsNamedAndLeft(t *testing.T) {
	for id, c := range map[string]struct {
		prepare, named string
		want           map[string]string
	}{
		frozenPartial:    {":", "src/app.txt", map[string]string{"src/app.txt": "four\n", "src/made.txt": "made\n"}},
		frozenTooLarge:   {"rm huge.txt", "huge.txt", map[string]string{"huge.txt": absent, "src/app.txt": "two\n"}},
		frozenUnrecorded: {":", "not recorded", frozenEnd},
	} {
		t.Run(id, func(t *testing.T) {
			h := thirdRelease(t)
			h.succeed("sh", "-c", c.prepare)
			r := h.run("agentsh", "rewind", id, "--yes")
			if r.code == 0 {
				t.Errorf("the rewind claims to be whole: %+v", r)
			}
			h.contains(r.stderr, c.named)
			h.holds("work", c.want)
		})
	}
}

func TestTheThirdReleasesEntriesAndStepsAreUndone(t *testing.T) {
	h := thirdRelease(t)
	for _, id := range []string{frozenKeptFolder, frozenKeptCheckout, frozenKeptBranch, frozenLargeEdit} {
		h.succeed("agentsh", "undo", id)
	}
	h.requireDrafts()
	h.holds("work", map[string]string{"tracked": "new\n", "large.txt": firstLarge, "src/app.txt": "four\n"})
	h.prints(h.run("git", "show", "side:side.txt"), "branch\n")
	h.contains(h.succeed("agentsh", "allow", "--yes", frozenRefusal), "git reset --hard", "tracked")

	h.write("work/src/app.txt", "two\n") // as the rewind left it
	h.succeed("agentsh", "undo", frozenKeptRewind)
	h.holds("work", map[string]string{"src/app.txt": "wrong\n"})
}

func TestTheThirdReleasesHistoryGoesOnUnderItsBlocksAndSettings(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.thawThirdRelease()
		h.renewHook(shell)
		h.succeed("agentsh", "agents") // it fails if the settings are bad
		h.equal("a person's verdict", h.open(shell).ask("echo $AGENT_DETECTED"), "false")
		p := h.with(asAgent).open(shell)
		p.until("frozen> ")
		h.contains(p.enter("touch denied"), "agentsh: refused", "the user's rule")
		p.enter("echo five >src/app.txt")
		h.succeed("agentsh", "undo", "src/app.txt")
		h.holds("work", frozenEnd)
		h.succeed("agentsh", "rewind", frozenEdit, "--yes")
		h.holds("work", frozenStart)
	})
}

// frozenBinary answers a hook as release 1f12d31 did. Whatever else a starting shell asks, it says nothing.
const frozenBinary = `#!/bin/sh
case $* in *--at=agentsh-top*) exec /bin/cat "$HOME/answers/$2" ;; esac
`

func TestATerminalOfTheThirdReleaseStillRunsCommands(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.thawThirdRelease()
		h.thaw("1f12d31-terminal")
		binary := h.write("bin/agentsh", frozenBinary)
		p := h.with(asAgent).open(shell)
		p.until("frozen> ")

		check(os.Remove(binary))
		check(os.Symlink(binDir+"/agentsh", binary))
		for _, event := range []string{"cd ~/work", "source ~/" + rcFiles[shell]} {
			p.enter(event)
			for command, want := range map[string]string{
				"echo plain | tr a-z A-Z":                       "PLAIN",
				"git log --format=%s":                           "start",
				"touch a && mv a b && ls b":                     "b",
				"mkdir d && cp tracked d && rm -rf d; ls -d s*": "src",
				"bash -c 'git log --format=%s'":                 "start",
				"echo job >c & wait; cat c":                     "job",
			} {
				h.equal("the output of `"+command+"` after `"+event+"`", p.ask(command), want)
			}
			h.holds("work", map[string]string{"d/tracked": absent})
			check(os.Remove(h.path("work/b")))
			check(os.Remove(h.path("work/c")))
		}
	})
}
