//go:build unix

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// server prints a line, waits for the file ~/go, and prints two more.
const server = `(echo listening; : >~/ready; until [ -e ~/go ] || [ ! -e ~/ready ]; do sleep 0.1; done; echo request; echo problem >&2) &
until [ -e ~/ready ]; do sleep 0.1; done; `

var jobNotice = regexp.MustCompile(`^agentsh: a background job is still running; its further output goes to (.*)\n$`)

func TestAServerInTheBackgroundLivesOnAndHoldsNobodyUp(t *testing.T) {
	for _, capture := range []string{"pipe", "socket"} {
		forEach(t, bourneShells, func(h *home, shell string) {
			h.setup()
			r := h.exec(h.reached().with("OPENCODE=1").under("opencode", capture, shell, "-c", server+"echo started; exit 3"))
			notice := jobNotice.FindStringSubmatch(r.stderr)
			if r.stdout != "listening\nstarted\n" || r.code != 3 || notice == nil {
				h.t.Fatalf("got %+v", r)
			}
			h.write("go", "")
			h.eventually("the log has the later output", func() bool {
				text := string(must(os.ReadFile(notice[1])))
				return strings.Contains(text, "request\n") && strings.Contains(text, "problem\n")
			})
			h.equal("the log's mode", must(os.Stat(notice[1])).Mode().String(), "-rw-------")
		})
	}
}

func TestLinesWithShortJobsDoWhatTheyDid(t *testing.T) {
	lines := []string{
		`(sleep 0.1; echo late; echo later >&2) & exit 4`,
		`echo "<$!>"; (exit 5) & wait $!; echo $?; sleep 0.1 & wait; jobs; echo done`,
		`seq 200000 & wait; printf 'no newline'`,
		`set -e; true & false; echo on`,
		`trap 'echo bye' EXIT; true & echo hello`,
		`true & exec echo replaced`,
		`true & for i in 3 4 5 6 7 8 9; do { : >&$i; } 2>/dev/null && echo $i; done; echo end`,
		`sleep 100 & kill $!; wait $! 2>/dev/null; echo $?`,
	}
	forEach(t, bourneShells, func(h *home, shell string) {
		bothWays(h, func(*home) {}, func(h *home) (out string) {
			h = h.with("AI_AGENT=opencode")
			for _, line := range lines {
				out += fmt.Sprintln(h.run(shell, "-c", line))
			}
			// One stream keeps its order, and a reader that leaves ends the command.
			out += h.run("sh", "-c", `"$0" -c 'true & for i in 1 2 3; do echo out; echo err >&2; done' 2>&1`, shell).stdout
			return out + h.run("sh", "-c", `"$0" -c 'true & yes' | head -n 1`, shell).stdout
		}, "out\nerr\nout\nerr\nout\nerr\ny\n")
	})
}

func TestAHarnessThatStopsAtTheShellsEndHasAllItsOutput(t *testing.T) {
	const harness = `
import os, subprocess, sys
for _ in range(20):
    shell = subprocess.Popen([sys.argv[1], "-c", sys.argv[2]], stdout=subprocess.PIPE)
    shell.wait()
    os.set_blocking(shell.stdout.fileno(), False)
    print(len(shell.stdout.read() or b""))`
	forEach(t, bourneShells, func(h *home, shell string) {
		h.setup()
		for _, line := range []string{"sleep 0.5 & seq 5000", "sleep 9 & trap 'kill $!' EXIT; seq 5000", "sleep 0.5 & exec seq 5000"} {
			sizes := h.reached().with("OPENCODE=1").succeed("python3", "-c", harness, shell, line)
			h.equal("the sizes after "+line, sizes, strings.Repeat("23893\n", 20))
		}
	})
}

func TestOnlyALineWithAnOpenJobIsRelayed(t *testing.T) {
	const kind = `[ -S /dev/fd/1 ] && echo direct || echo relayed`
	forEach(t, bourneShells, func(h *home, shell string) {
		h.setup()
		way := func(argv ...string) string {
			return h.exec(h.reached().with("OPENCODE=1").under("opencode", "socket", argv...)).stdout
		}
		h.equal("with a job", way(shell, "-c", "true & "+kind), "relayed\n")
		h.equal("with none", way(shell, "-c", "true && "+kind), "direct\n")
		h.equal("with one that has a file", way(shell, "-c", "true >log 2>&1 & "+kind), "direct\n")
		h.equal("for a program of the agent's", way("python3", "-c", "import os, sys; os.spawnvp(os.P_WAIT, sys.argv[1], sys.argv[1:])",
			shell, "-c", "true & "+kind), "direct\n")
		h.equal("with a trap of its own", way(shell, "-c", "trap : EXIT; true & "+kind), "relayed\n")
		other := h.exec(h.reached().with("QWEN_CODE=1").under("editor", "socket", shell, "-c", "true & "+kind))
		h.equal("for an agent that waits for no job", other.stdout, "direct\n")
		h.configure(`keep = ["jobs"]`)
		h.equal("when kept", way(shell, "-c", "true & "+kind), "direct\n")
	})
}

func TestOutputKeepsItsAnswersBesideAJob(t *testing.T) {
	const line = `true & agentsh output >/dev/null; echo $?; agentsh output >file; echo $?; x=$(agentsh output); echo $?; ` +
		`agentsh output | cat >/dev/null; agentsh output; echo $?`
	for _, capture := range captures {
		forEach(t, bourneShells, func(h *home, shell string) {
			bothWays(h, func(*home) {}, func(h *home) string {
				return strings.ReplaceAll(h.exec(h.under("opencode", capture, shell, "-c", line)).stdout, "\r", "")
			}, "0\n")
		})
	}
}
