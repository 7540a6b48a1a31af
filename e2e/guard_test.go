//go:build unix

package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// asCopilot runs a command as Copilot CLI does: with the exports of a login shell, and nothing else.
func (h *home) asCopilot(command string) result {
	h.t.Helper()
	h.setup()
	exports := h.exec(h.with("AI_AGENT=copilot").under("copilot", "pipe", "bash", "-l", "-c", "env")).stdout
	env := strings.Split(strings.TrimSpace(exports), "\n")
	return h.exec(h.with(env...).with("BASH_ENV=").under("copilot", "pipe", "bash", "--norc", "--noprofile", "-c", command))
}

// guarded runs a command in one of the shells, or as Copilot CLI does.
func (h *home) guarded(shell, command string) result {
	h.t.Helper()
	if shell == "copilot" {
		return h.asCopilot(command)
	}
	return h.with(asAgent).script(shell, command)
}

var guardedShells = []string{"zsh", "bash", "fish", "copilot"}

func TestRefusedCommandsLoseNothing(t *testing.T) {
	forEach(t, guardedShells, func(h *home, shell string) {
		h.repository()
		h.configure("guard.deny = ['touch -c']\nguard.protect = ['~/notes.txt']\n")
		h.succeed("git", "config", "alias.nuke", "reset --hard")
		precious := []string{"work/untracked", "Documents/thesis", ".ssh/id", "notes.txt"}
		for _, name := range precious {
			h.write(name, "precious")
		}
		for _, command := range []string{
			`rm -rf "$HOME/$UNSET"`, "rm ~/Documents --recursive", "rm -fR ~/*", "rm -rf .git", "rm -rf ./*", "mv ~/.ssh ~/tmp", "mv -t ~/tmp ~/Documents",
			"mv ~/notes.txt ~/tmp", "chmod -R 000 ~", "git reset --hard", "git -C . -c a.b=c checkout .", "git clean -fd", "git nuke", "touch -c x",
			"echo $(git restore .) >/dev/null; git checkout -f", "echo | git clean -f",
		} {
			r := h.guarded(shell, command)
			if r.code != 77 || r.stdout != "" || !strings.HasPrefix(r.stderr, "agentsh: refused") || !strings.Contains(r.stderr, "ask the user") {
				h.t.Errorf("%s gave %+v", command, r)
			}
			for _, name := range precious {
				h.equal(name+" after "+command, h.read(name), "precious")
			}
			h.equal("the change after "+command, h.read("work/tracked"), "new\n")
		}
	})
}

func TestAllowedCommandsRunUntouched(t *testing.T) {
	forEach(t, guardedShells, func(h *home, shell string) {
		h.repository()
		h.write("work/node_modules/a/b", "")
		h.prints(h.guarded(shell, `rm -rf node_modules && ln -s ~ link && rm -rf link && echo 'rm -rf /' | git commit -qaF - && git reset -q --hard && ls && git log -1 --format=%s`),
			"tracked\nrm -rf /\n")
		h.prints(h.guarded(shell, "echo in | git hash-object --stdin | cut -c1-7"), "4935e88\n")
		if r := h.guarded(shell, "git checkout nosuch"); r.code != 1 || !strings.HasPrefix(r.stderr, "error: pathspec") {
			h.t.Errorf("got %+v", r)
		}
	})
}

func TestWhatIsNoLossRunsAndCanStillBeUndone(t *testing.T) {
	forEach(t, []string{"bash"}, func(h *home, shell string) {
		h.repository()
		h.succeed("sh", "-ec", `git commit -qam new; git clone -q --bare . ~/remote.git
git remote add origin ~/remote.git`)
		for _, c := range []struct{ state, command, question, after, undone string }{
			{
				"git checkout -q HEAD~ -- .", "git reset -q --hard",
				"git show :tracked; cat tracked", "new\nnew\n", "old\nold\n",
			},
			{"echo draft >scratch", "git clean -fq scratch", "ls", "tracked\n", "scratch\ntracked\n"},
			{"rm scratch", "rm -rf .git", "git log --format=%s 2>/dev/null; true", "", "new\nstart\n"},
		} {
			h.succeed("sh", "-ec", c.state)
			h.prints(h.guarded(shell, c.command), "")
			h.prints(h.run("sh", "-c", c.question), c.after)
			h.succeed("agentsh", "undo")
			h.prints(h.run("sh", "-c", c.question), c.undone)
		}
	})
}

func TestScriptsAndMakeAreNotGuarded(t *testing.T) {
	forEach(t, guardedShells, func(h *home, shell string) {
		h.repository()
		h.write("reset.sh", "#!/usr/bin/env bash\ngit reset -q --hard\n")
		h.write("Makefile", "SHELL := bash\nall:\n\t@git reset -q --hard; true\nsimple:\n\t@git reset -q --hard\n")
		for _, command := range []string{"~/reset.sh", "make -f ~/Makefile", "make -f ~/Makefile simple", "~/reset.sh & wait", toolDir + "/git reset -q --hard"} {
			h.write("work/tracked", "new\n")
			h.prints(h.guarded(shell, command), "")
			h.equal("the file after "+command, h.read("work/tracked"), "old\n")
		}
	})
}

func TestAPersonIsNeverGuarded(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		h.asCopilot("true")
		h.first(h.path(".local/state/agentsh/shims")).open(shell).enter("git reset --hard")
		h.equal("the file", h.read("work/tracked"), "old\n")
	})
}

func TestTheGuardCanBeAllowedOrTurnedOff(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		for config, marker := range map[string]string{
			"guard.allow = ['git reset --hard']": asAgent, "guard.enabled = false": asAgent, "[agent.claude.guard]\nenabled = false": "CLAUDECODE=1",
		} {
			h.configure(config)
			h.write("work/tracked", "new\n")
			h.prints(h.with(marker).script(shell, "git reset --hard -q; cat tracked"), "old\n")
		}
		h.configure("[agent.claude.guard]\nenabled = false")
		h.write("work/tracked", "new\n")
		h.contains(h.guarded(shell, "git reset --hard").stderr, "refused")
	})
}

func TestAKeptFunctionStillRunsBehindTheGuard(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("guard.deny = ['npm publish']\n")
		own := pick(shell, `npm() { echo "lazy $*"; }`, `function npm; echo "lazy $argv"; end`)
		r := h.with(asAgent).run(shell, "-c", own+"\n"+initLine(shell)+"\nnpm test; npm --dry publish; agentsh off; npm publish")
		h.equal("the output", r.stdout, "lazy test\nlazy publish\n")
	})
}

func TestTheRealCommandRunsIfTheBinaryIsGone(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		h.write("copy/agentsh", "")
		for _, reset := range []string{"git reset -q --hard", "git reset -q --hard & wait"} {
			h.succeed("install", binDir+"/agentsh", h.path("copy/agentsh"))
			h.write("work/tracked", "new\n")
			h.prints(h.first(h.path("copy")).guarded(shell, "rm ~/copy/agentsh; "+reset+"; cat tracked"), "old\n")
		}
	})
}

func TestAnArgumentListAsLongAsTheSystemAllows(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("Documents/thesis", "precious")
		name := strings.Repeat("n", 200)
		list := func(count int) string {
			return pick(shell, "$(seq -f "+name+"%06g "+itoa(count)+")", "(seq -f "+name+"%06g "+itoa(count)+")")
		}
		// The longest list that the command takes, with the last operand below.
		fits, tooMany := 1, 20000
		for tooMany-fits > 1 {
			if count := (fits + tooMany) / 2; h.guarded(shell, "rm -rf "+list(count)+" ~/Documents_").code == 0 {
				fits = count
			} else {
				tooMany = count
			}
		}
		// The shim's path and its trail take a few bytes of that room.
		fits -= 2
		h.prints(h.guarded(shell, "rm -rf "+list(fits)+" ~/nothing"), "")
		h.contains(h.guarded(shell, "rm -rf "+list(fits)+" ~/Documents").stderr, "refused")
		h.equal("the file", h.read("Documents/thesis"), "precious")
	})
}

func TestKillingABackgroundCommandKillsTheProgram(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("fake/git", "#!/bin/sh\necho $$ >~/started; mv ~/started ~/pid; exec sleep 600 >/dev/null 2>&1\n")
		h = h.first(h.path("fake"))
		h.rc(shell, initLine(shell))
		command := "git fetch & sh -c 'until [ -e ~/pid ]; do sleep 0.02; done'; kill " + pick(shell, "$!", "$last_pid")
		for _, run := range []func(){func() { h.guarded(shell, command) }, func() { h.with(asAgent).open(shell).enter(command) }} {
			_ = os.Remove(h.path("pid"))
			run()
			pid := must(strconv.Atoi(strings.TrimSpace(h.read("pid"))))
			running := func() bool {
				state := strings.TrimSpace(h.run("ps", "-o", "state=", "-p", itoa(pid)).stdout)
				return state != "" && state[0] != 'Z'
			}
			h.t.Cleanup(func() {
				if h.t.Failed() && running() {
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			})
			h.eventually("git has ended", func() bool { return !running() })
		}
	})
}

func TestSubshellsKeepTheirJobsAndTraps(t *testing.T) {
	forEach(t, []string{"zsh", "bash"}, func(h *home, shell string) {
		h.prints(h.guarded(shell, `(sh -c 'sleep 0.2; exit 3' & git --version >/dev/null; wait $!; echo $?)`), "3\n")
		h.prints(h.guarded(shell, `(trap 'echo trapped' TERM; git --version >/dev/null; sh -c 'kill $PPID'; true)`), "trapped\n")
		h.prints(h.guarded(shell, `set -e; (git diff --no-index --quiet /dev/null ~/.gitconfig || echo $?); git var GIT_PAGER & wait`), "1\ncat\n")
	})
}

func TestAFunctionNamedCommandIsPassedOver(t *testing.T) {
	forEach(t, []string{"zsh", "bash"}, func(h *home, shell string) {
		h.write("work/d/file", "")
		h.prints(h.guarded(shell, "function command { echo BAD; }; rm -r d; ls"), "")
	})
}
