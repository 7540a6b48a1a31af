//go:build unix

package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

func inOneList(line string) []string {
	return []string{`eval "$(cat ~/state)" && eval "$1" </dev/null; code=$?; export -p >~/state; exit $code`, "--", line}
}

// forEachReplay runs a test under each way of replaying exports, in a repository with uncommitted work.
func forEachReplay(t *testing.T, test func(h *home, run func(line string) string)) {
	wrappers := map[string]func(string) []string{"argument": asArgument, "literal": asLiteral, "list": inOneList}
	for name, wrap := range wrappers {
		t.Run(name, func(t *testing.T) {
			forEach(t, bourneShells, func(h *home, shell string) {
				h.repository()
				h.setup()
				agent := h.reached().with("GROK_AGENT=1")
				s := standIn{process: "grok"}.replaying("-lc", wrap)
				test(h, func(line string) string { return agent.exec(s.start(agent, shell, line)).stdout })
			})
		})
	}
}

func TestNoReplayedExportLiftsTheGuard(t *testing.T) {
	forEachReplay(t, func(h *home, run func(string) string) {
		for _, line := range []string{"export PATH=/usr/bin:$PATH", "agentsh off", "export AGENTSH_MODE=human"} {
			run(line)
			const next = `(git reset --hard; echo $? $AGENT_DETECTED "[${AGENTSH_MODE-}]")`
			h.equal("after "+line, run(next), "77 true []\n")
		}
	})
}

func TestWhatTheAgentExportedIsStillReplayed(t *testing.T) {
	forEachReplay(t, func(h *home, run func(string) string) {
		h.write("tools/mine", "#!/bin/sh\necho mine\n")
		run("export PATH=~/tools:$PATH GIT_EDITOR=own")
		h.equal("the output", run("mine; echo $GIT_EDITOR; trap"), "mine\nown\n")
	})
}

func TestAScriptIsAScriptAfterAReplay(t *testing.T) {
	forEachReplay(t, func(h *home, run func(string) string) {
		h.write("release.sh", "#!/bin/bash\nbash -c 'git reset -q --hard; exit $?'\nexit $?\n")
		h.write("release.pl", `$0 = "release"; exit(system("git", "reset", "-q", "--hard") >> 8);`)
		for _, script := range []string{"~/release.sh", "perl ~/release.pl"} {
			h.write("work/tracked", "new\n")
			h.equal(script, run(script+"; echo $?"), "0\n")
		}
	})
}

func TestNothingThatIsFilledInGetsReplayed(t *testing.T) {
	forEachReplay(t, func(h *home, run func(string) string) {
		h.write("work/.envrc", "export TOKEN=hidden\n")
		h.succeed("direnv", "allow")
		run("true")
		h.succeed("direnv", "deny")
		h.equal("the variable", run(`echo "[${TOKEN-}]"`), "[]\n")
	})
}

func TestAnAgentThatAnotherOnesHookHasStartedIsGuarded(t *testing.T) {
	const inherited = "CLAUDE_PROJECT_DIR=/p "
	for name, variables := range map[string]string{
		"claude":  inherited + "CLAUDECODE=1",
		"copilot": inherited + "COPILOT_CLI=1",
		"qwen":    inherited + "GEMINI_PROJECT_DIR=/p QWEN_CODE=1",
		"gemini":  inherited + "AI_AGENT=claude-code_2_harness GEMINI_CLI=1",
	} {
		t.Run(name, func(t *testing.T) {
			forEach(t, bourneShells, func(h *home, shell string) {
				h.repository()
				h.setup()
				agent := h.reached().with(strings.Fields(variables)...)
				cmd := withEmptyPipe(agent.under(name, "own", shell, "-c", "git reset --hard; echo $? >>tracked"))
				agent.exec(cmd)
				h.equal("the file", h.read("work/tracked"), "new\n77\n")
				h.equal("the newest step", h.newestCommand(), "git reset --hard; echo >> tracked")
			})
		})
	}
}

func withEmptyPipe(cmd *exec.Cmd) *exec.Cmd {
	cmd.Stdin = strings.NewReader("")
	return cmd
}
