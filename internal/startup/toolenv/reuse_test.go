//go:build unix

package toolenv

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestWhenAnAnswerIsReused(t *testing.T) {
	a := withEnvrc(t, "watch_file stage; export V=yes$TOOL_CALL_ID")
	runs := 0
	for _, step := range []struct {
		title  string
		change func()
		isRun  bool
	}{
		{"at first", func() {}, true},
		{"with no change", func() {}, false},
		{"in a subfolder", func() { a.dir = "work/sub" }, false},
		{"with a shell's own", func() { a.inherit("PWD="+a.Path(a.dir), "OLDPWD=/", "SHLVL=7", "_=/x") }, false},
		{"with ours", func() { a.inherit("AGENTSH_SHELL_PID=7", "AGENT_DETECTED=true") }, false},
		{"with a call's id", func() { a.inherit("TOOL_CALL_ID=7", "TRACEPARENT=7") }, false},
		{"with another variable", func() { a.inherit("STAGE=") }, true},
		{"with another value", func() { a.inherit("STAGE=test") }, true},
		{"with the earlier value", func() { a.inherit("STAGE=") }, false},
		{"with a watched file", func() { a.Write("work/stage", "") }, true},
		{"with a direnvrc", func() { a.Write(".config/direnv/direnvrc", "") }, true},
		{"for another agent", func() { a.run.Agent = "other" }, true},
		{"for another process", func() { a.run.Start++ }, true},
		{"for a hidden run", func() { a.run = Run{Conversation: "one"} }, true},
		{"for that run again", func() {}, false},
		{"much later", func() { a.Sh("touch -t 200001010000 .local/state/agentsh/direnv/*") }, true},
		{"for another hidden run", func() { a.run.Conversation = "two" }, true},
		{"when kept", func() { a.keep = []string{"direnv_cache"} }, true},
		{"no longer kept", func() { a.keep = nil }, false},
		{"for an unknown run", func() { a.run = Run{} }, true},
		{"for an unknown run again", func() {}, true},
	} {
		step.change()
		a.sees("V=yes")
		if step.isRun {
			runs++
		}
		a.hasRun(step.title, runs)
	}
}

func TestAnAnswerIsReusedWithoutAStateFolder(t *testing.T) {
	a := withEnvrc(t, "export V=yes")
	a.Write(".local/state", "a file in the way")
	a.sees("V=yes")
	a.sees("V=yes")
	a.hasRun("of two commands", 1)
}

func TestCommandsThatStartTogetherShareOneRun(t *testing.T) {
	a := withEnvrc(t, "sleep 0.3; export V=yes")
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { a.sees("V=yes") })
	}
	all.Wait()
	a.hasRun("of four commands", 1)
}

func TestSecretsArePrivateAndGoWithTheirRun(t *testing.T) {
	a := withEnvrc(t, "export TOKEN=not-a-real-one")
	harness := exec.Command("sleep", "600")
	if err := harness.Start(); err != nil {
		t.Fatal(err)
	}
	a.run = runOfProcess(t, harness.Process.Pid)
	a.sees("TOKEN=not-a-real-one")
	const stored = "find .local/state/agentsh -type f -size +0"
	scratch.Equal(t, "what others may use", a.Sh("find .local/state/agentsh -perm -040 -o -perm -004"), "")

	Sweep(places.Locate(os.LookupEnv))
	scratch.Equal(t, "the answers while it runs", len(strings.Fields(a.Sh(stored))), 1)
	_ = harness.Process.Kill()
	_ = harness.Wait()
	a.run = runOfProcess(t, os.Getpid())
	a.sees("TOKEN=not-a-real-one")
	scratch.Equal(t, "the answers after the next run's first", len(strings.Fields(a.Sh(stored))), 1)
}

func TestATimeoutIsRemembered(t *testing.T) {
	for tool, file := range map[string]string{"direnv": "work/.envrc", "mise": "work/mise.toml"} {
		t.Run(tool, func(t *testing.T) {
			a := newAgent(t, "touch "+file)
			a.Write("bin/"+tool, "#!/bin/sh\nexec sleep 600\n")
			setLimit(t, 100*time.Millisecond)
			const first, later = " took over 100ms, so this command runs without", " for an earlier command, so this"
			_, err := a.try()
			scratch.Fails(t, err, tool+first)
			a.inherit("OTHER=1")
			_, err = a.try()
			scratch.Fails(t, err, tool, later)

			a.Write(file, "# changed")
			_, err = a.try()
			scratch.Fails(t, err, tool+first)
			a.run.Agent = "other"
			_, err = a.try()
			scratch.Fails(t, err, tool+first)
		})
	}
}

func TestASlowToolIsNotedBeforeAHarnessCanKillTheCommand(t *testing.T) {
	a := newAgent(t, "")
	shelf, _ := shelfFor(places.Locate(os.LookupEnv), "direnv", a.run)
	setLimit(t, 30*time.Millisecond)
	in := inquiry{timedOut: shelf.entry("slow")}
	isNoted := func() bool { return in.timedOut.read(new(tooSlow)) }
	in.ask = func() (answer, error) {
		eventually(t, "it is noted", isNoted)
		return answer{}, nil
	}
	_, _ = in.askNotingEarly()
	scratch.Equal(t, "the note once the tool has answered", isNoted(), false)
}

func TestWhatAnInterruptedToolHasStartedEndsWithIt(t *testing.T) {
	a := newAgent(t, "")
	tool := a.Write("bin/tool", "#!/bin/sh\nsleep 600 & echo $! >~/job; kill $PPID; wait\n")
	_, err := outputOf(a.Dir, a.Env, tool)
	scratch.Fails(t, err, "interrupted")
	job, _ := strconv.Atoi(strings.TrimSpace(a.Read("job")))
	scratch.Equal(t, "the job has started", job > 0, true)
	eventually(t, "the job has ended", func() bool {
		_, err := proc.StartOf(job)
		return err != nil
	})
}
