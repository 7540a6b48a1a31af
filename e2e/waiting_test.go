//go:build unix

package e2e

import (
	"strings"
	"testing"
)

var bourneShells = []string{"zsh", "bash"}

// hasPS0 is false for bash 3, which cannot close stdin at a prompt.
func (p *pane) hasPS0(shell string) bool {
	return shell != "bash" || p.ask("echo $BASH_VERSINFO") != "3"
}

func TestACommandNeverReadsTheAgentsTerminal(t *testing.T) {
	lines := []string{
		"cat", "(cat)", "cat | cat", "{ cat; } | cat", "x=$(cat)", "grep foo", "read x", "python3", "node", "npm init", "git add -p",
		"touch z z.gz; gzip z", "f() { cat; }; f", "for i in 1 2; do cat; done", "sh -c cat", "source ~/other; cat",
	}
	forEach(t, bourneShells, func(h *home, shell string) {
		h.repository()
		h.setup()
		h.write("other", "PROMPT_COMMAND=true; unset PROMPT_COMMAND\n")
		p := h.with(asAgent).open(shell)
		for _, line := range lines {
			// bash 3 has only its DEBUG trap, which misses a line that starts with a subshell.
			if p.hasPS0(shell) || !strings.ContainsAny(line[:1], "({") {
				p.enter(line)
			}
			h.onTerminal(h.reached().with(asAgent).command(shell, "-c", line))
		}
		h.equal("the repository", h.succeed("git", "diff", "--cached")+h.read("work/package.json"), absent)
		h.equal("a pipe and a here-document", p.ask("{ echo a | cat; cat <<END\nb\nEND\n}"), "a\nb")
		h.equal("the terminal's size", p.ask("stty size"), "24 80")
		p.Type("{ echo ready''. ; head -1; } </dev/tty >~/typed\n")
		h.eventually("the command runs", func() bool { return h.read("typed") == "ready.\n" })
		p.enter("by hand")
		h.equal("what was typed", h.read("typed"), "ready.\nby hand\n")
		h.equal("the shell after exec", p.ask("exec "+shell+"\necho $AGENT_DETECTED"), "true")
	})
}

func TestStdinStaysOpenWhereItIsFed(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, pick(shell, "read -r eaten", ""))
		h.write(".profile", ". ~/.bashrc\n")
		h.setup()
		// As a harness starts an MCP server.
		for _, flags := range []string{"-c", "-lc"} {
			cmd := h.reached().with(asAgent).command(shell, flags, "cat")
			cmd.Stdin = strings.NewReader("request\n")
			h.prints(h.exec(cmd), "request\n")
		}
		for settings, marker := range map[string]string{"": "CODEX_THREAD_ID=t", "stdin = 'open'": asAgent, "keep = ['stdin']": asAgent} {
			h.configure(settings)
			p := h.with(marker).open(shell)
			p.Type("sh -c 'echo re\"\"ady; head -1 >~/typed'\n")
			p.until("ready")
			p.Type("by the model\n")
			h.eventually("the answer arrives", func() bool { return h.read("typed") == "by the model\n" })
			h.write("typed", "")
		}
		if shell != "fish" {
			h.configure("stdin = 'closed'")
			h.onTerminal(h.reached().with("CODEX_THREAD_ID=t").command(shell, "-c", "cat"))
		}
	})
}

func TestWhatOpensTheTerminalDoesNotWait(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("work/f", "old\n")
		h.write("work/wrong.diff", "--- a/nosuch\n+++ b/nosuch\n@@ -1 +1 @@\n-a\n+b\n")
		h.rc(shell, pick(shell, "export GPG_TTY=$(tty)", "set -gx GPG_TTY (tty)"))
		h.setup()
		p := h.with(asAgent).open(shell)
		for line, want := range map[string]string{"vim f": "vim -es", "vi f": "sed", "top": "top -b", "patch -p1 <wrong.diff": "nosuch", "seq 99 | less -FRX": "99"} {
			h.contains(p.enter(line), want)
		}
		p.enter("vim -es -c 's/old/new/' -c wq f")
		h.equal("the file after a batch edit", h.read("work/f"), "new\n")
		h.contains(p.ask("vim --version"), "VIM")

		h.t.Cleanup(func() { h.run("gpgconf", "--kill", "gpg-agent") })
		h.write(".gnupg/gpg-agent.conf", "pinentry-program "+strings.TrimSpace(h.succeed("sh", "-c", "command -v pinentry-curses"))+"\n")
		h.contains(p.enter("gpg --symmetric f || echo fa''iled"), "failed")
	})
}

func TestAClosedStdinIsNoYesToAnInstall(t *testing.T) {
	h := newHome(t).with(asAgent, "npm_config_offline=true", "npm_config_update_notifier=false")
	h.write("tool/package.json", `{"name": "tool", "version": "1.0.0", "bin": "run.sh"}`)
	h.write("tool/run.sh", "#!/bin/sh\necho tool ran\n")
	for _, name := range []string{"corepack", "pnpm"} {
		h.write("fake/"+name, "#!/bin/sh\necho \"[$COREPACK_ENABLE_NETWORK]\"\n")
	}
	h.succeed("npm", "pack", "../tool")
	h.setup()
	for line, want := range map[string]string{
		"npm exec --package ./tool-1.0.0.tgz tool": "canceled", "npm exec -y --package ./tool-1.0.0.tgz tool": "tool ran",
		"pnpm": "[0]", "corepack": "[]", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0 pnpm": "[]",
	} {
		h.run("rm", "-rf", h.path(".npm/_npx"))
		screen, _ := h.onTerminal(h.reached().first(h.path("fake")).command("bash", "-c", line))
		h.contains(screen, want)
	}
}

func TestAQuestionFromACdHookGetsANo(t *testing.T) {
	h := newHome(t)
	h.rc("zsh", `ask() { read -k 1 reply; [[ $reply == n ]] || touch ~/agreed; }; chpwd_functions+=(ask); ask`)
	h.setup()
	p := h.with(asAgent).open("zsh")
	h.contains(p.enter("cd /"), "answered no")
	h.equal("the trace of a yes, and read itself", h.read("agreed")+p.ask("whence -w read"), absent+"read: builtin")
}

func TestAnRCFileCannotTakeTheShellAway(t *testing.T) {
	for _, c := range [][2]string{
		{"exit", ""},
		{"[[ $- == *i* ]] || exit 0", ""},
		{"exec sleep 600", "exec sleep 600"},
		{"[[ -z $TMUX ]] && exec tmux new -A -s main", "not set -q TMUX; and exec tmux new -A -s main"},
		{"if true; then tmux new -A -s main && exit; fi 2>/dev/null", "tmux new -A -s main 2>/dev/null; and exit"},
		{"read -r choice", "read choice"},
		{"source ~/more", ""},
	} {
		t.Run(c[0], func(t *testing.T) {
			forEach(t, strings.Fields("zsh bash "+when(c[1] != "", "fish")), func(h *home, shell string) {
				h.t.Cleanup(func() { h.run("tmux", "kill-server") })
				h.write("more", "leave() { exec fish; }\nleave\n")
				h.rc(shell, pick(shell, c[0]+"\nexec 7>~/seven; (exit 3); echo $? $(exec echo own) >&7; LATE=set", c[1]+"\necho 3 own >~/seven; set LATE set"))
				h.write(".profile", ". ~/.bashrc\n")
				h.setup()
				p := h.with(asAgent).open(shell)
				h.equal("the rest of the file", p.ask(`echo "$LATE$TMUX"`)+h.read("seven"), "set3 own\n")
				p.Type("exit 5\n")
				h.equal("the agent's own exit", itoa(must(p.Wait(patience))), "5")
				if r := h.with(asAgent).run(shell, "-lc", when(shell == "zsh", "source ~/.zshrc; ")+"echo $LATE; exit 4; echo on"); r != (result{"set\n", "", 4}) {
					h.t.Errorf("without a prompt, got %+v", r)
				}
			})
		})
	}
}

func TestWordsMeanWhatTheySay(t *testing.T) {
	const line = `echo 'a''b' "hi!there" r* *n {x}; cd sub 2>/dev/null || echo no`
	for _, way := range []string{"setup", "the line first"} {
		forEach(t, bourneShells, func(h *home, shell string) {
			for _, name := range []string{"work/README", "work/run", "work/.hidden", "elsewhere/sub/f"} {
				h.write(name, "")
			}
			options := map[string]string{"zsh": "setopt nocaseglob globdots rcquotes bang_hist brace_ccl extendedglob", "bash": "shopt -s nocaseglob dotglob extglob"}[shell]
			// The rest of the file still has its options.
			h.rc(shell, when(way != "setup", initLine(shell)), options+"; export CDPATH=~/elsewhere", "echo ~/work/r*E >~/in-rc")
			if way == "setup" {
				h.setup()
			}
			p := h.start(h.with(asAgent).command(shell))
			p.Type("{ " + line + "; } >~/first\n")
			p.enter("")
			h.equal("the first command", h.read("first")+h.read("in-rc"), "ab hi!there run run {x}\nno\n"+h.path("work/README")+"\n")
			p.enter("agentsh off")
			h.equal("the glob after off", p.ask("echo r*E"), "README")
			h.prints(h.with(asAgent).run(shell, "-c", "source ~/"+rcFiles[shell]+`; eval 'echo r*'`), "run\n")
		})
	}
	h := newHome(t)
	h.setup()
	h.write("work/README", "")
	h.prints(h.reached().with(asAgent).run("bash", "-O", "nocaseglob", "-lc", "echo r*"), "README\n")
	h.prints(h.with(asAgent).run("zsh", "-o", "nocaseglob", "-c", "echo r*"), "README\n")
}

func TestWhatAnAgentTypesHasAHistoryOfItsOwn(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, map[string]string{"zsh": "HISTFILE=~/.zsh_history SAVEHIST=99 HISTSIZE=99; setopt share_history"}[shell])
		h.setup()
		p := h.with(asAgent).open(shell)
		p.enter("echo by-the-agent")
		p.Type("exit\n")
		must(p.Wait(patience))
		h.contains(h.succeed("grep", "-rl", "by-the-agent", h.dir), "agentsh")
		h.lacks(h.read(".zsh_history")+h.read(".bash_history")+h.read(".local/share/fish/fish_history"), "by-the-agent")
	})
}

func TestPathSurvivesTheLoginFiles(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.write(map[string]string{"zsh": ".zprofile", "bash": ".profile"}[shell], "PATH=~/added:/usr/bin:/bin:~/second\n")
		h.setup()
		r := h.with(asAgent, "PATH="+h.path("first")+":"+h.path("second")+":/usr/bin:/bin").run(shell, "-lc", "echo $PATH")
		h.equal("PATH", strings.ReplaceAll(r.stdout, h.dir, "~"), "~/"+shims+":~/first:~/second:~/added:/usr/bin:/bin\n")
	})
}

func TestHelpersComeAlongInASnapshot(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, `_deep() { echo "deep $1"; }; _helper() { _deep "$1"; }; mytool() { _helper ran; }`, `_load() { unset -f lazy; lazy() { echo loaded; }; }; lazy() { _load; lazy; }`)
		h.setup()
		h.prints(h.snapshot(shell)("mytool; lazy"), "deep ran\nloaded\n")
	})
}

func TestOtherToolsHearTheVerdict(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		h.write("Makefile", "all:\n\t@agentsh detect\n")
		h.prints(h.exec(h.reached().under("droid", "pipe", shell, "-c", "printenv AI_AGENT; make -f ~/Makefile")), "droid\ndroid\n")
		h.prints(h.reached().with("AI_AGENT=own").run(shell, "-c", "printenv AI_AGENT"), "own\n")
		exports := strings.Split(strings.TrimSpace(h.exec(h.reached().under("droid", "pipe", shell, "-c", "env")).stdout), "\n")
		h.equal("a person's shell that inherits it", h.with(exports...).open(shell).ask(`echo "$AGENT_DETECTED$AI_AGENT"`), "false")
	})
}

func TestAHereDocumentInFishFailsOnce(t *testing.T) {
	h := newHome(t)
	h.setup()
	p := h.with(asAgent).open("fish")
	p.enter("cat <<'EOF' >f\ntouch ran\nEOF")
	h.contains(p.Output(), "no here-documents")
	h.equal("what ran", p.ask("ls; echo 'a <<b'"), "a <<b")
}

func TestDetectorsGetNoSpellingOfOursForAnAgentThatTheyKnow(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		const line = "printenv AGENTSH_AGENT AI_AGENT; true"
		for marker, id := range map[string]string{"CODEX_THREAD_ID=1": "codex_cli", "OPENCODE=1": "open_code", "GEMINI_CLI=1": "gemini_cli"} {
			h.prints(h.reached().with(marker).run(shell, "-c", line), id+"\n")
		}
		h.prints(h.reached().with("QWEN_CODE=1").run(shell, "-c", line), "qwen-code\nqwen-code\n")
	})
}

func TestATypedSetXShowsNothingOfOurs(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, "")
		h.write("work/.agentsh.toml", "")
		h.setup()
		p := h.with(asAgent).open(shell)
		screen := p.enter("set -x") + p.enter("echo one") + p.enter("cd ..; cd work; PATH=/nowhere:$PATH") + p.enter("cat")
		h.contains(screen, " echo one\r\n")
		h.lacks(screen, "__agentsh", "builtin")
	})
}
