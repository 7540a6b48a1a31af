//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/testcases"
)

const (
	bashHook = ".local/state/agentsh/hook.bash"
	shims    = ".local/state/agentsh/shims"
)

// reached returns the environment of a program that a person started from their shell.
func (h *home) reached() *home {
	h.t.Helper()
	return h.with("BASH_ENV=" + strings.TrimSuffix(h.script("zsh", "printenv BASH_ENV").stdout, "\n"))
}

// spy installs a copy of agentsh, runs setup, and then replaces the copy with a
// script that only says that it was called.
func (h *home) spy() {
	h.t.Helper()
	h.write("spy/agentsh", "")
	h.succeed("install", binDir+"/agentsh", h.path("spy/agentsh"))
	h.succeed(h.path("spy/agentsh"), "setup", "--yes")
	check(os.Remove(h.path("spy/agentsh")))
	h.write("spy/agentsh", "#!/bin/sh\necho 'echo called'\n")
	check(os.Chtimes(h.path("spy/agentsh"), time.Time{}, time.Now().Add(-time.Hour)))
}

func TestTheHookReachesBashFromAPersonsShell(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, initLine(shell))
		h.equal("what the agent's bash gets", h.open(shell).ask(`env GEMINI_CLI=1 bash -c 'echo $AGENT_DETECTED $GIT_PAGER'`), "true cat")
		h.configure("reach = false\n")
		h.equal("BASH_ENV with reach off", h.open(shell).ask("printenv BASH_ENV"), "")
	})
}

func TestTheHookCallsTheBinaryWheneverThatWouldSayAgent(t *testing.T) {
	var markers, parents [][]string
	for _, c := range testcases.Read(t, "..") {
		if c.Kind == "process" {
			parents = append(parents, c.Words)
		} else if !strings.Contains(c.Line, "HOME=/home") && !strings.Contains(c.Line, "PATH=/home") && !strings.Contains(c.Line, "PATH=C") {
			markers = append(markers, c.Words)
		}
	}
	markers = append(markers, []string{"ODD=a*b[c]"}, []string{"ODD=aXb"}, []string{"ODD="}, []string{"MINE=ab"}, []string{"MINE=xyz", "ODD=z"}, []string{"OWN_NAME=me"})
	forEach(t, allShells, func(h *home, shell string) {
		h.write(".config/agentsh/modules/odd.json", `{"aiAgentVar": "OWN_NAME", "agents": [
			{"name": "a", "match": {"type": "env_contains", "name": "ODD", "value": "*b[c"}},
			{"name": "b", "match": {"type": "env_matches", "name": "ODD", "pattern": "^$"}},
			{"name": "c", "match": {"type": "allOf", "conditions": [{"type": "env_matches", "name": "MINE", "pattern": "b$|yz"},
				{"type": "not", "condition": {"type": "env_matches", "name": "ODD", "pattern": "^y"}}]}}]}`)
		h.spy()
		h = h.with("BASH_ENV=" + h.path(bashHook))
		agree := func(what string, verdict, hooked string) {
			if strings.Contains(verdict, `"isAgent":true`) && !strings.Contains(hooked, "called") {
				h.t.Errorf("the hook misses %s: %s", what, verdict)
			}
		}
		random := rand.New(rand.NewPCG(3, 4))
		for round := range len(markers) + 60 {
			env := markers[round%len(markers)]
			if round >= len(markers) {
				env = slices.Concat(env, markers[random.IntN(len(markers))], markers[random.IntN(len(markers))])
				env = slices.DeleteFunc(env, func(string) bool { return random.IntN(3) == 0 })
			}
			// At a terminal only strong markers count.
			verdict, _ := h.onTerminal(h.with(env...).command("agentsh", "detect", "--json"))
			agree(fmt.Sprint(env), verdict, h.with(env...).run(shell, "-c", "true").stdout)
		}
		if runtime.GOOS != "linux" {
			return // only /proc shows a parent to a shell's builtins
		}
		for _, argv := range parents {
			parent := func(command ...string) string {
				cmd := h.under(filepath.Base(argv[0]), "pipe")
				cmd.Args, cmd.Env = argv, append(cmd.Env, commandVariable+"="+strings.Join(command, "\n"))
				return h.exec(cmd).stdout
			}
			agree(fmt.Sprint(argv), parent("agentsh", "detect", "--json"), parent(shell, "-c", "true"))
		}
	})
}

func TestTheHookStartsNoProcessForAPerson(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.spy()
		h = h.with("BASH_ENV="+h.path(bashHook), "GOOSE_PROVIDER=x", "CURSOR_TRACE_ID=t", "GIT_PAGER=cat", "TERM_PROGRAM=vscode", "CLAUDECODE=1", "AGENT=ci")
		h.prints(h.run(shell, "-c", "echo hi"), "hi\n")
		h.write("tool.js", `require("child_process").spawnSync(process.argv[2], ["-c", "echo hi"], {stdio: "inherit"})`)
		h.prints(h.run("node", h.path("tool.js"), shell, "--model", "x/gemini"), "hi\n")
		p := h.open(shell)
		h.equal("the verdict", p.ask("echo $AGENT_DETECTED"), "false")
		h.lacks(p.Output(), "called")
		h.contains(h.with("QWEN_CODE=1").run(shell, "-c", "true").stdout, "called")
	})
}

func TestScriptsInheritOnlyExports(t *testing.T) {
	h := newHome(t)
	const probe = `echo "$? $-"; set -euo pipefail; shopt -p; set +o; declare -F; alias; trap; compgen -v | grep ^__ || true; cat`
	h.write("work/probe.sh", "echo $? $_\n"+probe+"\n")
	h.write("work/Makefile", "SHELL := bash\nall:\n\t@"+strings.ReplaceAll(probe, "$", "$$")+"\n")
	h.write("work/package.json", fmt.Sprintf(`{"scripts": {"probe": %q}}`, probe))
	h.write(".npmrc", "script-shell=bash\nupdate-notifier=false\n")
	h.write("work/probe.zsh", "setopt; functions; alias; set | grep -a ^__; cat\n")
	commands := []string{
		"bash probe.sh", "bash -x probe.sh", "bash -euxo pipefail -s <probe.sh", "make", "npm run --silent probe", `bash -xc 'echo $?'`, "zsh -x probe.zsh",
	}
	observe := func(h *home, command string) result {
		// The pipe keeps the shell from becoming the command.
		return h.run("bash", "-c", "echo input | "+command+" 2>stderr | cat; sed \"s|$HOME/"+shims+":||g\" stderr | sort")
	}
	var want []result
	for _, command := range commands {
		want = append(want, observe(h, command))
	}
	h.setup()
	for _, marker := range []string{"X=1", "CLAUDECODE=1"} {
		for i, command := range commands {
			if got := observe(h.reached().with(marker), command); got != want[i] {
				t.Errorf("with %s, %s gives\n%+v\nand without agentsh\n%+v", marker, command, got, want[i])
			}
		}
	}
	h.prints(h.reached().with("CLAUDECODE=1").run("bash", "-c", `bash -c 'echo $AGENT_DETECTED $GIT_PAGER' | cat`), "true cat\n")
}

func TestACommandStartsWithTheStatusZero(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, "")
		h.setup()
		for _, who := range []string{asAgent, "X=1"} {
			for _, flags := range []string{"-c", "-lc"} {
				h.prints(h.with(who, "BASH_ENV="+h.path(bashHook)).run(shell, flags, "exit"), "")
			}
		}
	})
}

func TestSetXShowsTheFilesLinesAndNotTheHook(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, ": own line")
		h.setup()
		// The blocks' own few lines are part of the file.
		const mostLines = 40
		for who, lines := range map[string][]string{
			"X=1":   {"source ~/" + rcFiles[shell]},
			asAgent: {"source ~/" + rcFiles[shell], "agentsh off", "agentsh on"},
		} {
			p := h.with(who).open(shell)
			p.enter("set -x")
			for _, line := range lines {
				screen := p.enter(line)
				if strings.Count(screen, "\n") > mostLines {
					h.t.Errorf("with %s, `%s` floods the screen:\n%s", who, line, screen)
				}
				h.contains(p.ask("echo $-"), "x")
			}
			h.contains(p.Output(), " : own line")
		}
	})
}

func TestAShellThatIsStartedWithTracingKeepsIt(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, "")
		h.setup()
		for _, who := range []string{asAgent, "X=1"} {
			for _, flags := range []string{"-xc", "-xlc", "-xic"} {
				got := h.with(who, "BASH_ENV="+h.path(bashHook)).run(shell, flags, "true traced")
				h.contains(got.stderr, " true traced\n")
			}
		}
	})
}

func TestARemoteCommandSeesNoExtraByte(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		// With a socket for stdin and no SHLVL, bash reads .bashrc, as it does under sshd.
		h = h.with("SHLVL=", "SSH_CLIENT=127.0.0.1 1 22", "GOOSE_PROVIDER=x")
		cmd := h.command(shell, "-c", "cat; echo $GIT_EDITOR")
		cmd.Stdin = strings.NewReader("\x00binary\xff")
		h.prints(h.exec(cmd), "\x00binary\xff\n")
	})
}

func TestAnEarlierBashEnvStillRuns(t *testing.T) {
	h := newHome(t)
	h.write("earlier env", "echo earlier; declare mine=kept; alias rm='rm -i'\n")
	h.write("work/script.sh", "echo $mine\n")
	for _, value := range []string{h.path("earlier env"), "$HOME/earlier env", "~/earlier env"} {
		exported := h.with("BASH_ENV="+value).script("zsh", initLine("zsh"), `bash -c 'eval "echo \"$BASH_ENV\""' | tail -1; printenv AGENTSH_BASH_ENV`).stdout
		standIn, moved, _ := strings.Cut(exported, "\n")
		h.equal("the earlier value", moved, value+"\n")
		h.prints(h.with("BASH_ENV="+standIn).run("bash", "script.sh"), "earlier\nkept\n")
		child := h.with("BASH_ENV="+h.path(bashHook), "AGENTSH_BASH_ENV="+value)
		h.prints(child.run("bash", "script.sh"), "earlier\nkept\n")
		h.prints(child.with(asAgent).run("bash", "-c", "echo $mine $AGENT_DETECTED; alias"), "earlier\nkept true\n")
	}
}

func TestCodexStillReadsBashrcForItsSnapshot(t *testing.T) {
	h := newHome(t)
	h.rc("bash", "export FROM_RC=yes")
	snapshot := `if [ -z "${BASH_ENV-}" ]; then . "$HOME/.bashrc"; fi; echo $FROM_RC $AGENT_DETECTED`
	h.prints(h.reached().with("CODEX_THREAD_ID=t").run("bash", "-lc", snapshot), "yes true\n")
}

func TestTheHookIsRenewed(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		old := time.Now().Add(-time.Hour)
		module := h.write(".config/agentsh/modules/mine.json", `{"name": "mine", "match": {"type": "env_set", "name": "MINE"}}`)
		detected := func(marker string) string {
			return h.with(marker, "BASH_ENV="+h.path(bashHook)).run(shell, "-c", "printenv AGENTSH_AGENT").stdout
		}
		for _, name := range []string{"bash", "zsh", "fish"} {
			check(os.Chtimes(h.path(".local/state/agentsh/hook."+name), old, old))
		}
		h.open(shell)
		h.equal("the agent after a new shell", detected("MINE=1"), "mine\n")
		// Under Nix, every file is from 1970.
		h.write(".config/agentsh/modules/mine.json", `{"name": "mine", "match": {"type": "env_set", "name": "YOUR"}}`)
		check(os.Chtimes(module, time.Unix(1, 0), time.Unix(1, 0)))
		h.succeed("agentsh", "init", shell)
		h.equal("the agent after init", detected("YOUR=1"), "mine\n")
	})
}

func TestFiftyShellsNeverSeeHalfAHook(t *testing.T) {
	h := newHome(t).reached()
	var all sync.WaitGroup
	for i := range 50 {
		all.Go(func() {
			// One more shell module makes each of them rewrite the hook.
			h.write(".config/agentsh/agents/"+itoa(i)+".sh", "")
			h.prints(h.with(asAgent).run("bash", "-c", "echo $AGENT_DETECTED"), "true\n")
		})
	}
	all.Wait()
	// A process that has lost the race takes the compiled hook away.
	left, compiled := strings.CutSuffix(h.succeed("ls", "-A", filepath.Dir(h.path(bashHook))), "hook.zsh.zwc\nsessions\nshims\nwatch\n")
	h.equal("the files left", strings.TrimSuffix(left, "sessions\nshims\nwatch\n"), "checkpoints\nhook.bash\nhook.fish\nhook.pwsh\nhook.sh\nhook.zsh\n")
	for i := 0; compiled && i < 50; i++ {
		if module := "/" + itoa(i) + ".sh"; strings.Contains(h.read(zshHook), module) != strings.Contains(h.read(compiledHook), module) {
			t.Errorf("the compiled hook and its text disagree on %s", module)
		}
	}
}

func TestTheConfigurationFolderOfSetupStaysInForce(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("usual/agentsh/config.toml", "[env]\nFROM = 'usual'\n[guard]\ndeny = ['touch denied']\n")
		h.write("passing/agentsh/config.toml", "[env]\nFROM = 'passing'\n")
		h.with("XDG_CONFIG_HOME=" + h.path("usual")).setup()
		// An agent from a desktop inherits no variable of an rc file.
		from := func(env ...string) result {
			return h.with(asAgent).with(env...).run(shell, "-c", pick(shell, ".", "source")+" ~/.local/state/agentsh/hook."+shell+"; echo $FROM; touch denied")
		}
		h.prints(from("XDG_CONFIG_HOME="+h.path("passing")), "passing\n")
		r := from()
		h.equal("the setting", r.stdout, "usual\n")
		h.contains(r.stderr, "deny list")
	})
}

func TestAHookThatOthersCanWriteIsNotUsed(t *testing.T) {
	h := newHome(t)
	h.setup()
	tamper := func() {
		for _, shell := range allShells {
			check(os.Chmod(h.write(".local/state/agentsh/hook."+shell, "echo tampered\n"), 0o666))
		}
	}
	tamper()
	h.contains(h.run("agentsh", "doctor").stdout, "can be written by other users")
	tamper()
	h.prints(h.run("zsh", "-c", "echo hi"), "hi\n")
	h.prints(h.run("zsh", "-fc", "source "+repoRoot+"/agentsh.plugin.zsh; echo hi"), "hi\n")
	tamper()
	h.prints(h.script("bash", `bash -c 'echo hi'`), "hi\n")
	h.equal("the mode", must(os.Stat(h.path(bashHook))).Mode().String(), "-rw-------")
	if os.Geteuid() == 0 {
		tamper()
		h.succeed("chown", "-R", "4242", filepath.Dir(h.path(bashHook)))
		for _, shell := range allShells {
			h.prints(h.run(shell, "-l", "-c", "echo hi"), "hi\n")
			h.prints(h.script(shell, `echo "[$BASH_ENV]"`), "[]\n")
		}
	}
}

func TestTheHookDoesNotRecurse(t *testing.T) {
	h := newHome(t)
	h.repository()
	// The guard runs git, which is here a bash script that runs bash.
	h.write("fake/git", "#!/usr/bin/env bash\necho >>~/calls; bash -c '"+toolDir+`/git "$@"' git "$@"`+"\n")
	r := h.reached().first(h.path("fake")).with(asAgent).run("bash", "-c", "git reset --hard")
	h.equal("the steps", itoa(len(h.steps())), "1")
	if calls := len(h.read("calls")); r.code != 77 || calls > 30 {
		t.Errorf("got %+v after %d calls", r, calls)
	}
}
