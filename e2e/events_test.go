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

const (
	claudesHooks = ".claude/skills/agentsh/hooks/hooks.json"
	codexsHooks  = ".codex/hooks.json"
)

// hookLine returns the command that a file of hooks has for a tool.
func (h *home) hookLine(file string) string {
	var parsed struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	check(json.Unmarshal([]byte(h.read(file)), &parsed))
	return parsed.Hooks.PreToolUse[len(parsed.Hooks.PreToolUse)-1].Hooks[0].Command
}

func (h *home) payload(event, tool, input string) string {
	const form = `{"hook_event_name": %q, "session_id": "secret-id", "cwd": %q, "tool_name": %q, "tool_input": %s}`
	return fmt.Sprintf(form, event, h.path("work"), tool, input)
}

// feed runs a hook as an agent does. The test is that agent's process.
func (h *home) feed(shell, line, payload string) {
	h.t.Helper()
	cmd := h.command(shell, "-c", line)
	cmd.Stdin = strings.NewReader(payload)
	h.prints(h.exec(cmd), "")
}

// edit changes a file as Claude Code's tool does.
func (h *home) edit(name string) {
	h.t.Helper()
	input := fmt.Sprintf(`{"file_path": %q, "content": "secret-content"}`, name)
	h.feed("sh", h.hookLine(claudesHooks), h.payload("PreToolUse", "Write", input))
	h.write("work/"+name, "agent\n")
	h.feed("sh", h.hookLine(claudesHooks), h.payload("PostToolUse", "Write", input))
}

func (h *home) commands() string {
	var list []string
	for _, s := range slices.Backward(h.steps()) {
		list = append(list, s.Command)
	}
	return strings.Join(list, ", ")
}

func homeWithClaude(t *testing.T) *home {
	h := newHome(t)
	h.write(".claude/settings.json", "{}")
	h.repository()
	h.setup()
	return h
}

func TestSetupGivesAgentsHooksAndTakesThemAway(t *testing.T) {
	h := newHome(t)
	const droids = "// mine\n{\"model\": \"a\",\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"say\"}]}]}}"
	h.write(".factory/settings.json", droids)
	h.write(".codex/config.toml", "model = 'a'\n")
	h.succeed("sh", "-c", "cd; mkdir -p .claude/skills .gemini .qwen .copilot .cline .pi/agent")
	h.succeed("mkdir", "-p", h.path(".config/opencode"), h.path(".config/kilo"))
	before := h.dotfiles()
	h.contains(h.succeed("agentsh", "setup", "--dry-run"), h.path(claudesHooks), "event claude_code", "--shared")
	h.equal("the files after a dry run", h.dotfiles(), before)

	listed := h.succeed("agentsh", "setup", "--yes")
	for _, file := range []string{
		claudesHooks, ".gemini/extensions/agentsh/hooks/hooks.json", ".qwen/extensions/agentsh/qwen-extension.json",
		".copilot/hooks/agentsh.json", ".cline/hooks/PreToolUse.sh", ".config/opencode/plugins/agentsh.js",
		".config/kilo/plugins/agentsh.js", ".pi/agent/extensions/agentsh.js",
	} {
		h.contains(listed, "Create "+h.path(file))
		h.contains(h.read(file), "agentsh")
	}
	h.equal("the shared files, unasked", h.read(codexsHooks)+h.read(".factory/settings.json"), absent+droids)

	h.contains(h.succeed("agentsh", "setup", "--yes", "--shared"), "Codex asks you to trust")
	h.contains(h.hookLine(codexsHooks)+h.read(".factory/settings.json"), "event codex_cli", "event droid", `"say"`)
	h.equal("Codex's trust", h.read(".codex/config.toml"), "model = 'a'\n")
	once := h.dotfiles()
	h.lacks(h.succeed("agentsh", "setup"), "hooks")
	h.equal("the files after a second setup", h.dotfiles(), once)
	h.succeed("agentsh", "setup", "--remove", "--yes")
	h.equal("the files after the removal", h.dotfiles(), before)
}

func TestSetupAsksForEachSharedFile(t *testing.T) {
	h := newHome(t)
	h.setup()
	h.write(codexsHooks, "{}")
	h.write(".factory/hooks.json", "{}")
	p := h.start(h.command("agentsh", "setup"))
	for _, answer := range []string{"n\n", "y\n"} {
		p.until("[y/N]")
		p.Type(answer)
	}
	must(p.Wait(patience))
	h.equal("the files that were not agreed to", h.read(codexsHooks)+h.read(".factory/settings.json"), "{}"+absent)
	h.contains(h.read(".factory/hooks.json"), "{\n  \"SessionStart\"")
}

func TestSetupLeavesAPersonsFileOfTheSameName(t *testing.T) {
	h := newHome(t)
	h.write(".cline/hooks/PreToolUse.sh", "mine")
	h.write(codexsHooks, "{broken")
	h.contains(h.succeed("agentsh", "setup", "--yes", "--shared"), "Cline will not be seen", "Codex will not be seen")
	h.equal("half of Cline's hooks", h.read(".cline/hooks/TaskStart.sh"), absent)
	h.succeed("agentsh", "setup", "--remove", "--yes")
	h.equal("the files", h.read(".cline/hooks/PreToolUse.sh")+h.read(codexsHooks), "mine{broken")
}

func TestAnAgentGetsItsDropInOnceWhenItIsFirstSeen(t *testing.T) {
	h := newHome(t)
	work := func() { h.with("CLAUDECODE=1").script("bash", "true") }
	h.write(".claude/settings.json", "{}")
	work()
	h.equal("the drop-in without setup", h.read(claudesHooks), absent)
	check(os.RemoveAll(h.path(".claude")))
	h.setup()
	h.write(".claude/settings.json", "{}")
	work()
	h.contains(h.read(claudesHooks), "event claude_code")
	check(os.RemoveAll(h.path(".claude/skills")))
	work()
	h.equal("the drop-in that the person has deleted", h.read(claudesHooks), absent)
}

func TestHooksRecordEditsAndStoreNoPayload(t *testing.T) {
	h := homeWithClaude(t)
	h.contains(h.succeed("agentsh", "status"), "Claude Code: no command seen yet; no edit seen yet")
	h.feed("sh", h.hookLine(claudesHooks), h.payload("PreToolUse", "Read", `{"file_path": "tracked"}`))
	h.equal("the steps of a tool that reads", h.commands(), "")
	h.edit("tracked")
	h.write("work/mine", "person\n")
	h.feed("sh", h.hookLine(claudesHooks), h.payload("PreToolUse", "Bash", `{"command": "touch made # secret-word"}`))
	h.reached().with("CLAUDECODE=1").succeed("bash", "-c", "touch made")
	h.feed("sh", h.hookLine(claudesHooks), h.payload("Stop", "", "null"))
	h.equal("the steps", h.commands(), "Write tracked, touch")
	h.succeed("agentsh", "rewind", "start", "--yes")
	h.equal("the files", h.read("work/tracked")+h.read("work/mine")+h.read("work/made"), "new\nperson\n"+absent)
	h.equal("the files with a secret", h.run("grep", "-rl", "secret-", h.path(".local"), h.path("tmp")).stdout, "")
	for _, command := range []string{"status", "doctor"} {
		h.contains(h.run("agentsh", command).stdout, "Claude Code: commands seen, last at", "; edits seen, last at")
	}
}

func TestAnEditThatItsHookHasMissedIsTakenBack(t *testing.T) {
	h := homeWithClaude(t)
	h.edit("tracked")
	h.feed("sh", h.hookLine(claudesHooks), "a new format")
	h.write("work/missed", "agent\n")
	h.feed("sh", h.hookLine(claudesHooks), h.payload("Stop", "", "null"))
	h.succeed("agentsh", "rewind", "start", "--yes")
	h.equal("the file", h.read("work/missed"), absent)
}

func TestHooksVouchForAStartBeforeThem(t *testing.T) {
	h := homeWithClaude(t)
	h.edit("tracked")
	h.write("work/mine", "person\n")
	h.write("payload", h.payload("PreToolUse", "Write", `{"file_path": "made"}`))
	h.write("bin/claude", "#!/bin/sh\n{ "+h.hookLine(claudesHooks)+"; } <~/payload; echo agent >made\n")
	h.succeed("agentsh", "run", h.path("bin/claude"))
	h.succeed("agentsh", "rewind", "start", "--yes")
	h.equal("the files", h.read("work/mine")+h.read("work/made"), "person\n"+absent)
}

func TestTheShellOfAHookIsNoStep(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write(".claude/settings.json", "{}")
		h.setup()
		payload := h.payload("PreToolUse", "Write", `{"file_path": "a"}`)
		h.reached().with(asAgent).feed(shell, h.hookLine(claudesHooks), payload)
		h.equal("the steps", h.commands(), "Write a")
	})
}

func TestAHookNeverFails(t *testing.T) {
	h := homeWithClaude(t)
	for _, line := range []string{"agentsh event claude", "agentsh event nobody", "agentsh event claude --new flag"} {
		for _, payload := range []string{"", "\x00\xff", `{"hook_event_name": "New", "session_id": "a"}`} {
			h.feed("sh", line, payload)
		}
	}
	h.equal("the steps", h.commands(), "")
	check(os.RemoveAll(h.path(".local")))
	h.feed("sh", h.hookLine(claudesHooks), h.payload("Stop", "", "null"))
}

func TestADropInOutlivesTheBinaryAndKnowsTheFolders(t *testing.T) {
	desktop := newHomeNamed(t, "it's a home")
	h := desktop.with("XDG_STATE_HOME=" + desktop.path("state"))
	h.write(".claude/settings.json", "{}")
	h.succeed("sh", "-c", "mkdir ~/old; cp "+binDir+"/agentsh ~/old; ~/old/agentsh setup --yes; rm -r ~/old")
	before := h.read(claudesHooks)
	h.with(asAgent).script("bash", "true")
	desktop.edit("a")
	h.contains(h.commands(), "Write a")
	h.equal("the drop-in", h.read(claudesHooks), before)
}

func TestATypedLineEndsAtTheNextPrompt(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		p := h.with(asAgent).open(shell)
		// Another line would end the step too.
		p.Type("echo agent >a; sh -c 'exit 7'\n")
		h.eventually("the step has ended", func() bool {
			return h.run("grep", "-rq", `"end":true`, h.path(".local/state/agentsh/checkpoints")).code == 0
		})
		h.write("work/b", "person\n")
		var paths []string
		for _, s := range h.steps() {
			paths = append(paths, s.Paths...)
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == h.path("answer") }) // the terminal's helper writes it
		h.equal("the paths of all steps", strings.Join(paths, " "), h.path("work/a"))
		h.equal("the status", p.ask(pick(shell, "echo $?", "echo $status")), "7")
	})
}
