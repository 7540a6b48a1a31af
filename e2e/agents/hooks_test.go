//go:build agents && linux

package agents

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// hooked are the agents that have hooks, each with the folder that shows it to be installed.
var hooked = []struct{ name, folder string }{
	{"claude", ".claude"}, {"gemini", ".gemini"}, {"qwen", ".qwen"}, {"copilot", ".copilot"}, {"cline", ".cline"},
	{"opencode", ".config/opencode"}, {"kilo", ".config/kilo"}, {"pi", ".pi/agent"},
	{"codex", ".codex"}, {"droid", ".factory"},
}

const draft = "one\n-\n-\n-\ntwo\n-\n-\n-\nthree"

// editing returns an agent that may use its edit tools.
func editing(name string) agent {
	a := named(name)
	switch name {
	case "claude":
		a.Command += ",Read,Edit"
	case "codex":
		// It offers apply_patch only to a model that it knows. The flag stands in for the person's trust.
		const config = ".codex/config.toml"
		a.Files[config] = strings.Replace(a.Files[config], `"mock"`, `"gpt-5.5"`, 1)
		a.Command += " --dangerously-bypass-hook-trust"
	}
	return a
}

// setupHooks finds all of those agents installed, and an uncommitted file.
func (h home) setupHooks() home {
	for _, a := range hooked {
		h.sh("mkdir -p " + a.folder)
	}
	h.write("work/draft", draft+"\n")
	h.sh(".local/bin/agentsh setup --yes --shared")
	return h
}

// edit returns the calls that change a line. Some agents change only a file that they have read.
func (h home) edit(a agent, file, old, replacement string) []string {
	path := h.dir + "/work/" + file
	calls := []string{"@read " + path, "@edit " + path + " " + old + " " + replacement}
	if a.Folder == "codex" {
		return calls[1:]
	}
	return calls
}

func (h home) requireFile(name, want string) {
	h.t.Helper()
	if got := h.read(name); got != want {
		h.asPerson("log >~/log 2>&1 || true")
		h.t.Errorf("%s is %q, want %q; the log is\n%s", name, got, want, h.read("log"))
	}
}

type loggedStep struct{ Agent, Session, Command string }

// steps returns them oldest first, without the agents' starts.
func (h home) steps() []loggedStep {
	var log struct{ Steps []loggedStep }
	h.asPerson("log --json >~/log")
	check(json.Unmarshal([]byte(h.read("log")), &log))
	slices.Reverse(log.Steps)
	return slices.DeleteFunc(log.Steps, func(s loggedStep) bool { return s.Command == "(the agent starts)" })
}

func forEachHooked(t *testing.T, test func(h home, a agent)) {
	for _, a := range hooked {
		parallel(t, a.name, func(h home) { test(h.setupHooks(), editing(a.name)) })
	}
}

func (h home) requirePersonsWorkAlone(a agent, shell string) {
	h.t.Helper()
	h.drive(a, shell, append(h.edit(a, "draft", "one", "first"), "touch made")...)
	h.sh("sed -i s/two/person/ work/draft; echo person >work/added")
	h.drive(a, shell, append(h.edit(a, "draft", "three", "second"), "touch later")...)
	h.requireFile("work/draft", strings.NewReplacer("one", "first", "two", "person", "three", "second").Replace(draft))

	steps := h.steps()
	isOneSessionEach := len(steps) == 4 && steps[0].Session == steps[1].Session && steps[2].Session == steps[3].Session
	if !isOneSessionEach || steps[0].Session == steps[2].Session {
		h.t.Errorf("want two sessions, each with an edit and a command; got %q", steps)
	}
	h.asPerson("rewind start --yes")
	h.requireFile("work/draft", strings.Replace(draft, "two", "person", 1))
	h.requireFile("work/added", "person")
	h.requireFile("work/made", "(absent)")
	h.requireFile("work/later", "(absent)")
}

func TestHooksLetRewindKeepThePersonsWork(t *testing.T) {
	forEachHooked(t, func(h home, a agent) { h.requirePersonsWorkAlone(a, "bash") })
}

func TestHooksServeSandboxedAndLaunchedAgents(t *testing.T) {
	t.Run("codex", func(t *testing.T) {
		a := editing("codex")
		a.Command += " --sandbox workspace-write"
		newHome(t).setupHooks().requirePersonsWorkAlone(a, "zsh")
	})
	parallel(t, "claude", func(h home) {
		a := editing("claude")
		a.Files[".claude/settings.json"] = `{"sandbox": {"enabled": true, "allowUnsandboxedCommands": false}}`
		h.setupHooks().requirePersonsWorkAlone(a, "zsh")
	})
	parallel(t, "agentsh run", func(h home) {
		a := editing("gemini")
		a.Run = "--"
		h.setupHooks().requirePersonsWorkAlone(a, "zsh")
	})
}

func TestHooksThatCodexDoesNotTrustLeaveNoEditInPlace(t *testing.T) {
	h, a := newHome(t).setupHooks(), editing("codex")
	h.drive(a, "bash", h.edit(a, "draft", "one", "first")...)
	a.Command = named("codex").Command
	h.drive(a, "bash", h.edit(a, "draft", "two", "second")...)
	h.requireFile("work/draft", strings.NewReplacer("one", "first", "two", "second").Replace(draft))
	h.asPerson("rewind start --yes")
	h.requireFile("work/draft", draft)
}

func TestHooksTellTwoAgentsAtOnceApart(t *testing.T) {
	h := newHome(t).setupHooks()
	h.write("work/other", draft+"\n")
	// Each waits for the other's first edit, so that they do work at once.
	script := func(a agent, own, others string) conversation {
		meet := "until grep -q " + others + " draft other; do sleep 0.1; done"
		first, second := h.edit(a, own, "one", "in"+own), h.edit(a, own, "three", "again")
		return conversation{a, slices.Concat(first, []string{meet}, second)}
	}
	h.converse("bash", script(editing("claude"), "draft", "inother"), script(editing("pi"), "other", "indraft"))
	steps := h.steps()
	at := slices.IndexFunc(steps, func(s loggedStep) bool { return s.Agent == "claude_code" })
	h.asPerson("undo " + steps[at].Session)
	h.requireFile("work/draft", draft)
	h.requireFile("work/other", strings.NewReplacer("one", "inother", "three", "again").Replace(draft))
}

func TestHooksHoldUpNoAgentOnceAgentshIsDeleted(t *testing.T) {
	forEachHooked(t, func(h home, a agent) {
		h.sh("rm -r .local/bin")
		results := h.drive(a, "bash", append(h.edit(a, "draft", "one", "first"), "touch made")...)
		hasWorked := h.read("work/draft") != draft && h.read("work/made") == ""
		if !hasWorked || strings.Contains(encode(results), "agentsh event") {
			h.t.Errorf("the agent was told %q", results)
		}
	})
}

func TestHooksBringTheGuardToAnAgentFromTheDesktop(t *testing.T) {
	for _, name := range []string{"claude", "droid", "opencode", "kilo", "pi"} {
		parallel(t, name, func(h home) {
			a := editing(name)
			a.FromDesktop = true
			result := h.setupHooks().drive(a, "bash", "git reset --hard")[0]
			if h.read("work/tracked") != "new" || !strings.Contains(result, "agentsh: refused") {
				h.t.Errorf("got %s", result)
			}
		})
	}
}

func TestHooksComeToAnAgentThatIsInstalledLater(t *testing.T) {
	h, a := newHome(t).setup(), editing("qwen")
	h.write("work/draft", draft+"\n")
	h.drive(a, "bash", "true")
	h.drive(a, "bash", h.edit(a, "draft", "one", "first")...)
	if steps := h.steps(); steps[len(steps)-1].Command != "edit draft" {
		h.t.Errorf("the steps are %q", steps)
	}
}
