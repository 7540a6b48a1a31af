//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

// commits gives the work folder a repository with the subjects one, two and three, and a branch side that conflicts.
func (h *home) commits() {
	h.succeed("sh", "-ec", `git init -q; git config core.editor vi; git config sequence.editor vi
for n in zero one two three; do echo $n >$n; git add .; git commit -qm $n; done
git checkout -qb side HEAD~1; echo side >three; git add .; git commit -qm mine; git checkout -q main`)
}

func TestWhatTheAgentPassesOutranksAgentshsEditor(t *testing.T) {
	const reword, fixup = `'sed -i.bak 1s/three/new/'`, `'sed -i.bak 2s/pick/fixup/'`
	for command, want := range map[string]string{
		"git -c sequence.editor=" + fixup + " rebase -qi HEAD~2":                         "two one zero",
		"git -c core.editor=" + fixup + " rebase -qi HEAD~2":                             "two one zero",
		"GIT_EDITOR=" + fixup + " git rebase -qi HEAD~2":                                 "two one zero",
		"GIT_SEQUENCE_EDITOR=" + fixup + " git rebase -qi HEAD~2":                        "two one zero",
		"EDITOR=" + fixup + " git rebase -qi HEAD~2":                                     "two one zero",
		"git -c core.editor=" + reword + " commit -q --amend":                            "new two one zero",
		"EDITOR=" + reword + " git commit -q --amend":                                    "new two one zero",
		"git commit -q --allow-empty --fixup HEAD~1; git rebase -qi --autosquash HEAD~3": "three two one zero",
		"git rebase -qi --autosquash HEAD~3":                                             "three two one zero",
		"git revert -e HEAD":                                                             `Revert "three" three two one zero`,
		"git checkout -q HEAD~2; git merge -q -e --no-ff main; git reset -q HEAD^2":      "three two one zero",
		"git rebase main side; git add .; git rebase --continue":                         "mine three two one zero",
		"git merge side; git add .; git commit; git reset -q HEAD^2":                     "mine two one zero",
		"GIT_SEQUENCE_EDITOR='sed -i.bak 2s/pick/squash/' git rebase -qi HEAD~2":         "two one zero",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.commits()
			r := h.with(asAgent, "EDITOR=vi").script("bash", "set -e; "+strings.NewReplacer("side; ", "side || true; ").Replace(command))
			if got := strings.Join(strings.Fields(h.succeed("git", "log", "--format=%s")), " "); got != want || r.code != 0 {
				t.Errorf("the subjects are %q, want %q; %+v", got, want, r)
			}
		})
	}
}

func TestAQuestionForAnEditorFailsAndSaysHow(t *testing.T) {
	for command, want := range map[string]string{
		"git rebase -i HEAD~3":                 "GIT_SEQUENCE_EDITOR=",
		"GIT_EDITOR=true git rebase -i HEAD~3": "GIT_SEQUENCE_EDITOR=",
		"echo x >one; git commit -a":           "-m or -F",
		"git commit --amend":                   "--no-edit",
		"git tag -a v1":                        "-m or -F",
		"git branch --edit-description":        "EDIT_DESCRIPTION to be edited",
		"$EDITOR one":                          "one to be edited",
		"GIT_SEQUENCE_EDITOR='sed -i.bak 1s/pick/reword/' git rebase -i HEAD~1": "-m or -F",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			h := newHomeNamed(t, "my home")
			h.commits()
			h.write("work/.git/hooks/prepare-commit-msg", "#!/bin/sh\necho 'TICKET-1: ' >\"$1\"\n")
			r := h.with(asAgent).script("zsh", command)
			if h.contains(r.stderr, want); r.code == 0 || strings.Count(r.stderr, "agentsh: ") != 1 {
				t.Errorf("got %+v", r)
			}
			h.equal("the last subject", h.succeed("git", "log", "-1", "--format=%s", "main"), "three\n")
		})
	}
}

func TestSSHNeverGetsAnEmptyAnswer(t *testing.T) {
	t.Parallel()
	h := newHome(t).with(asAgent)
	typed := func(h *home, line string) (string, int) {
		return h.onTerminal(h.command("bash", "-c", initLine("bash")+"\n"+line))
	}
	screen, code := typed(h, "ssh-keygen -t ed25519 -f key; exit")
	if h.contains(screen, "agentsh: declined", "-N"); code == 0 || h.read("work/key") != absent {
		t.Errorf("ssh-keygen exited %d, and left the key %q", code, h.read("work/key"))
	}
	h.write("dialog", "#!/bin/sh\necho from-the-dialog\n")
	for name, h := range map[string]*home{"piped": h, "shown": h.with("DISPLAY=:0", "SSH_ASKPASS="+h.path("dialog"))} {
		typed(h, when(name == "piped", "yes from-the-dialog | ")+"ssh-keygen -t ed25519 -f "+name)
		h.succeed("ssh-keygen", "-y", "-P", "from-the-dialog", "-f", name)
	}
	// A stand-in for ssh at a new host. It goes on, to say that the verification failed.
	h.write("fake/ask", `"$SSH_ASKPASS" "The authenticity of host 'a' can't be established.
Are you sure you want to continue connecting (yes/no/[fingerprint])? "; echo "went on after $?"`)
	check(os.Symlink(toolDir+"/dash", h.path("fake/ssh")))
	screen, _ = typed(h, "~/fake/ssh ~/fake/ask")
	h.contains(screen, "agentsh: declined", "StrictHostKeyChecking=accept-new", "went on after 1")
	// A program with a terminal of its own, as sshpass has, answers there.
	h.t.Cleanup(func() { h.run("tmux", "kill-server") })
	h.script("bash", "tmux -f /dev/null new-session -d 'ssh-keygen -t ed25519 -f typed'")
	for _, question := range []string{"Enter passphrase", "again"} {
		h.eventually(question, func() bool { return strings.Contains(h.run("tmux", "capture-pane", "-p").stdout, question) })
		h.succeed("tmux", "send-keys", "from-the-keys", "Enter")
	}
	h.eventually("the key is made", func() bool { return h.run("ssh-keygen", "-y", "-P", "from-the-keys", "-f", "typed").code == 0 })
}

func TestNoHistoryFileChanges(t *testing.T) {
	lines := strings.Repeat("echo earlier\n", 20000)
	for _, settings := range []string{"", "skip_rc = true", "skip_rc = true\nkeep = ['HISTFILE']"} {
		forEach(t, []string{"zsh", "bash"}, func(h *home, shell string) {
			h.configure(settings)
			h.write(".bash_history", lines)
			h.write(".zsh_history", lines)
			h.write(".zshenv", "HISTFILE=~/.zsh_history SAVEHIST=10\n")
			h.rc("bash", "HISTFILESIZE=50000 HISTSIZE=50000")
			h.rc("zsh", "SAVEHIST=50000 HISTSIZE=50000; setopt share_history")
			h.setup()
			h.run("agentsh", "doctor")
			for _, last := range []string{"true", "agentsh off"} {
				p := h.with(asAgent).open(shell)
				p.enter("echo by-the-agent")
				p.Type(last + "; exit\n")
				must(p.Wait(patience))
				for _, name := range []string{".bash_history", ".zsh_history"} {
					if now := h.read(name); now != lines {
						h.t.Errorf("with %q and %q, %s has %d lines", settings, last, name, strings.Count(now, "\n"))
					}
				}
			}
		})
	}
}

func TestAnRmThatGoesToATrashStays(t *testing.T) {
	for _, c := range []struct{ bourne, fish, want string }{
		{"alias rm=~/to-bin", "alias rm ~/to-bin", "precious"},
		{`rm() { mv "$@" ~/bin; }`, "function rm; mv $argv ~/bin; end", "precious"},
		{"alias rm='command rm -i'", "alias rm 'rm -i'", absent},
		{`rm() { /bin/rm -i "$@"; }`, "function rm; /bin/rm -i $argv; end", absent},
	} {
		forEach(t, allShells, func(h *home, shell string) {
			h.write("to-bin", "#!/bin/sh\nmv \"$1\" ~/bin\n")
			h.write("work/notes", "precious")
			h.rc(shell, pick(shell, c.bourne, c.fish))
			if listed := strings.Contains(h.succeed("agentsh", "setup", "--yes"), "functions for rm"); listed != (c.want == absent) {
				h.t.Errorf("setup lists %s: %t", c.bourne, listed)
			}
			h.with(asAgent).open(shell).enter("rm notes")
			h.equal("the file, and what "+c.bourne+" kept", h.read("work/notes")+h.read("bin"), absent+c.want)
		})
	}
}

func TestSetupAndDoctorListWhatIsDropped(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("keep = ['cat']")
		h.write("more", pick(shell, "alias ll='ls -l' ls=eza cat=bat", "alias ls eza\nalias cat bat"))
		h.rc(shell, pick(shell, "git() {\n  echo no commits\n}\ncp() { command cp -v \"$@\"; }", "function git\n  echo no commits\nend\nfunction cp\n  command cp -v $argv\nend"), "source ~/more")
		out := h.succeed("agentsh", "setup", "--yes")
		h.lacks(out, ">>> agentsh")
		for _, out := range []string{out, h.succeed("agentsh", "doctor")} {
			h.contains(out, "aliases or functions for cp, ls; ", "`keep`")
		}
	})
}

func TestTheBlocksRunNoneOfAPersonsAliasesOrFunctions(t *testing.T) {
	forEach(t, []string{"zsh", "bash"}, func(h *home, shell string) {
		h.rc(shell, `test() { echo BAD; }; function [ { echo BAD; }; alias .='echo BAD' source='echo BAD' return='echo BAD' emulate='echo BAD'`)
		h.setup()
		h.write(rcFiles[shell], strings.Repeat(h.read(rcFiles[shell]), 2))
		h.lacks(h.open(shell).Output(), "BAD")
	})
}

func TestAnotherUsersBashStillRuns(t *testing.T) {
	h := newHome(t).reached()
	h.write("work/script", "echo hi\n")
	cmd := h.command("bash", "script")
	// Only root can be someone else.
	cmd.SysProcAttr = unprivileged()
	r := h.exec(cmd)
	h.equal("the output and the status", r.stdout+itoa(r.code), "hi\n0")
}

func TestSetupNeverErasesALine(t *testing.T) {
	h := newHome(t)
	h.rc("bash", "mine=1")
	h.setup()
	h.equal("the copy", h.read(".local/state/agentsh/backups/.bashrc"), "mine=1\n")
	whole := h.read(".bashrc")
	for _, damaged := range []string{
		strings.NewReplacer("# <<< agentsh top <<<\n", "", "# >>> agentsh end >>>\n", "").Replace(whole),
		strings.Replace(whole, "  fi\n", "    also=1\n  fi\n", 1),
	} {
		h.write(".bashrc", damaged)
		if r := h.run("agentsh", "setup", "--yes"); r.code != 1 || h.read(".bashrc") != damaged {
			t.Errorf("setup gave %+v and left %q", r, h.read(".bashrc"))
		}
	}
	h.write(".bashrc", strings.Replace(whole, "esac\n", "esac\nalso=1\n", 1))
	h.succeed("agentsh", "setup", "--remove", "--yes")
	h.equal("the file", h.read(".bashrc"), "also=1\nmine=1\n")
	h.equal("the copy", h.read(".local/state/agentsh/backups/.bashrc"), "mine=1\n")
}

func TestSetupMendsWhatItCan(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		original := "echo read >~/read\n" + strings.Repeat("# filler\n", 1<<20/9-3)
		check(os.Link(h.write(rcFiles[shell], original), h.path("twin")))
		h.setup()
		h.write(rcFiles[shell], "\uFEFF"+h.read(rcFiles[shell]))
		hook := ".local/state/agentsh/hook." + shell
		h.write(hook, h.read(hook)[:500])
		h.contains(h.run("agentsh", "doctor").stdout, "cut short")
		h.write(hook, h.read(hook)[:500])
		h.setup()
		if marked := strings.HasPrefix(h.read(rcFiles[shell]), "\uFEFF# >>>"); marked != (shell == "fish") {
			h.t.Errorf("the mark is first: %t", marked)
		}
		h.equal("the verdict and the rc file's work", h.with(asAgent).open(shell).ask("echo $AGENT_DETECTED")+" "+h.read("read"), "true read\n")
		h.succeed("agentsh", "setup", "--remove", "--yes")
		if h.read("twin") != "\uFEFF"+original || h.read(rcFiles[shell]) != h.read("twin") {
			h.t.Error("the file and its hard link are not as they were")
		}
	})
}

func TestASecondCopyLeavesTheInstalledOneInPlace(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		h.setup()
		h.succeed("install", binDir+"/agentsh", h.write("copy/agentsh", ""))
		h.with(asAgent).succeed(h.path("copy/agentsh"), "init", shell)
		check(os.Remove(h.path("copy/agentsh")))
		h.contains(h.with(asAgent).run(shell, "-lc", "git reset --hard").stderr, "refused")
	})
}

func TestTheAnswerDoesNotDependOnStderr(t *testing.T) {
	forEach(t, []string{"zsh", "bash"}, func(h *home, shell string) {
		h.write("Documents/thesis", "precious")
		const attempt = `rm -rf ~/"$UNSET"`
		// The loop ends once the reader has gone.
		for _, line := range []string{
			"{ (while echo x; do :; done); " + attempt + "; echo $? >~/status; } 2>&1 | head -1", attempt + " 2>&-; echo $? >~/status",
			attempt + " 2</dev/null; echo $? >~/status",
		} {
			h.guarded(shell, line)
			h.equal("the status and the file after "+line, h.read("status")+h.read("Documents/thesis"), "77\nprecious")
		}
	})
}

func TestTheFoldersThatTheShellStartedWithAreProtected(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("guard.deny = ['cat ~/notes']")
		export := pick(shell, "export HOME=$PWD/a XDG_CONFIG_HOME=$PWD/b", "set -gx HOME $PWD/a; set -gx XDG_CONFIG_HOME $PWD/b")
		h.prints(h.guarded(shell, "mkdir a b; "+export+"; rm -rf $HOME $XDG_CONFIG_HOME; ls"), "")
		for _, command := range []string{"rm -rf " + h.dir, "rm -rf ../.config", "cat " + h.path("notes")} {
			h.contains(h.guarded(shell, export+"; "+command).stderr, "refused")
		}
	})
}

func TestATypoInTheSettingsLiftsNoRule(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("promt = x\n[guard]\ndeny = ['touch denied']\n")
		h.contains(h.guarded(shell, "touch denied").stderr, "config.toml:1", "deny list")
	})
}

func TestOnReversesOff(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		h.rc(shell, personalRC[shell], initLine(shell))
		p := h.with(asAgent).open(shell)
		persons := func() string { p.enter("agentsh off"); return p.ask(state[shell]) }
		want := persons()
		p.enter("agentsh on")
		p.requirePlain(shell)
		h.equal("the variables", p.ask("echo $AGENT_DETECTED $AGENTSH_AGENT $AGENTSH_MODE"), "true test")
		h.contains(p.enter("git reset --hard"), "refused")
		h.equal("the state after a second off", persons(), want)
	})
}
