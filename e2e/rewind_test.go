//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
)

type step struct {
	ID, Agent, Command string
	Paths              []string
}

// steps returns those of the work folder, newest first.
func (h *home) steps() []step {
	h.t.Helper()
	var log struct{ Steps []step }
	check(json.Unmarshal([]byte(h.succeed("agentsh", "log", "--json")), &log))
	return log.Steps
}

func TestEachCommandOfAnAgentIsOneStep(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("work/a", "first\n")
		h.write("work/script", "#!/bin/bash\nbash -c 'echo second >a'\n")
		h.setup()
		h.open(shell).enter("ls")
		h.run(shell, "-c", "ls")
		h.equal("a person's steps", itoa(len(h.steps())), "0")
		h.prints(h.reached().with(asAgent).run(shell, "-l", "-c", "./script; true"), "")
		h.equal("the steps of one command", itoa(len(h.steps())), "1")
		p := h.with(asAgent).open(shell)
		p.enter("echo third >a")
		typed := h.steps()[1]
		h.equal("the typed step", typed.Agent+": "+typed.Command+": "+strings.Join(typed.Paths, " "), "test: echo > a: "+h.path("work/a"))
		for _, c := range [][2]string{{typed.ID, "second\n"}, {"start", "first\n"}} {
			h.succeed("agentsh", "rewind", c[0], "--yes")
			h.equal("the file at "+c[0], h.read("work/a"), c[1])
		}
		h.succeed("agentsh", "undo")
		h.equal("the file after undo", h.read("work/a"), "second\n")
	})
}

func TestRecordingLeavesNoTraceAndCanBeTurnedOff(t *testing.T) {
	h := newHome(t)
	h.repository()
	h.succeed("git", "config", "core.fsmonitor", "touch ~/ran")
	const listing = `find . | sort | perl -MTime::HiRes=stat -nle 'print join " ", $_, (stat)[9,10]'`
	before := h.succeed("sh", "-c", listing)
	h.prints(h.typed("true"), "")
	h.succeed("agentsh", "diff")
	h.equal("the project", h.succeed("sh", "-c", listing)+h.read("ran"), before+absent)
	h.configure("[checkpoints]\nenabled = false")
	h.typed("true")
	h.equal("the steps", itoa(len(h.steps())), "1")
}

func TestRewindAsksAPersonAndSurvivesTheProject(t *testing.T) {
	h := newHome(t)
	h.repository()
	head := strings.TrimSpace(h.succeed("git", "rev-parse", "HEAD"))
	h.typed("echo lost >tracked; git commit -qam lost")
	h.contains(h.run("agentsh", "rewind", "start").stderr, "--yes")
	for _, c := range [][2]string{{"n", "lost\n"}, {"y", "new\n"}} {
		p := h.start(h.command("agentsh", "rewind", "start"))
		h.contains(p.until("[y/N]"), "tracked", head)
		p.Type(c[0] + "\n")
		must(p.Wait(patience))
		h.equal("the file after "+c[0], h.read("work/tracked"), c[1])
	}
	check(os.RemoveAll(h.path("work")))
	for _, args := range [][]string{{"--to", "copy"}, {"--yes"}} {
		cmd := h.command(append([]string{"agentsh", "rewind", "start", "-C", "work"}, args...)...)
		cmd.Dir = h.dir
		h.equal("the exit code", itoa(h.exec(cmd).code), "0")
	}
	h.equal("the files", h.read("work/tracked")+h.read("copy/tracked"), "new\nnew\n")
}

func TestTheTimelineOnATerminal(t *testing.T) {
	h := newHome(t)
	h.typed(`printf '\033[2J\n' >"$(printf 'a\033[2Jb')"; touch ` + strings.Repeat("long", 30) + "; seq 40 >lines")
	for _, command := range []string{"log", "diff", "status"} {
		screen, _ := h.onTerminal(h.with("PAGER=sed s/^/paged/").command("agentsh", command))
		h.lacks(screen, "\x1b[2J")
		h.equal("whether "+command+" has colour and is paged", itoa(min(strings.Count(screen, "\x1b[0m"), 1)+min(strings.Count(screen, "paged"), 1)), map[bool]string{true: "2", false: "1"}[command == "diff"])
		plain, _ := h.onTerminal(h.with(asAgent).command("agentsh", command))
		h.lacks(plain+h.succeed("agentsh", "log"), "\x1b")
	}
	screen, _ := h.onTerminal(h.with("NO_COLOR=1").command("agentsh", "log"))
	for line := range strings.Lines(screen) {
		if len([]rune(line)) > 81 || strings.Contains(line, "\x1b") {
			t.Errorf("this line does not fit: %q", line)
		}
	}
}

func TestIDsAndTimesAreCompleted(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.typed("touch a")
		id := h.steps()[0].ID
		load := pick(shell, `eval "$(agentsh completion `+shell+`)"`, "agentsh completion fish | source")
		h.rc(shell, when(shell == "zsh", "autoload -U compinit; compinit -u"), load, pick(shell, `agentsh() { echo "ran $*."; }`, `function agentsh; echo "ran $argv."; end`))
		p := h.open(shell)
		for typed, want := range map[string]string{"rewind sta\t": "rewind start", "show " + id[:5] + "\t": "show " + id} {
			p.Type("agentsh " + typed + "\n")
			p.until("ran " + want + ".")
		}
	})
}

// The story's ids and times differ from run to run.
var idsAndTimes = regexp.MustCompile(`\b[0-9a-f]{8}\b|\d\d:\d\d|(\w{3} )?\b[A-Z][a-z]{2} \d+`)

func TestTheStoryOfTheReadmeIsTrue(t *testing.T) {
	h := newHome(t)
	h.setup()
	story := regexp.MustCompile("(?s)```console\n(.*?)```").FindStringSubmatch(pages()[repoRoot+"/README.md"])[1]
	h.succeed("sh", repoRoot+"/scripts/story.sh")
	got := ""
	for line := range strings.Lines(story) {
		if command, isTyped := strings.CutPrefix(line, "$ "); isTyped {
			got += line + h.succeed("sh", "-c", "cd ~/shop; "+command)
		}
	}
	h.equal("the story", idsAndTimes.ReplaceAllString(got, "_"), idsAndTimes.ReplaceAllString(story, "_"))
}
