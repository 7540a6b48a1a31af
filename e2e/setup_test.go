//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// dotfiles describes every startup file and folder, with modes and link targets.
func (h *home) dotfiles() string {
	var b strings.Builder
	check(filepath.WalkDir(h.dir, func(path string, entry fs.DirEntry, err error) error {
		if name := entry.Name(); name == ".local" || name == ".cache" {
			return fs.SkipDir
		}
		target, _ := os.Readlink(path)
		content, _ := os.ReadFile(path)
		fmt.Fprintf(&b, "%s %v %s %q\n", strings.TrimPrefix(path, h.dir), must(entry.Info()).Mode(), target, content)
		return err
	}))
	return b.String()
}

func TestSetupIsRepeatableAndReversible(t *testing.T) {
	homes := map[string]func(h *home){
		"empty": func(*home) {},
		"usual": func(h *home) {
			h.rc("zsh", "# instant prompt", "alias a=b")
			h.rc("bash", "case $- in *i*) ;; *) return ;; esac")
			h.rc("fish", "set -g a b")
			h.write(".profile", ". ~/.bashrc\n")
		},
		"no last newline": func(h *home) {
			h.write(".zshrc", "a=1")
			h.write(".bashrc", "#!/bin/bash\na=1")
			h.write(".zshenv", "")
		},
		"CRLF": func(h *home) {
			h.write(".zshrc", "# a\r\n# b\r\n")
			h.write(".bashrc", "# a\r\n# b")
			h.write(rcFiles["fish"], "# a\r\n")
		},
		"links and modes": func(h *home) {
			check(os.Chmod(h.write("dotfiles/zshrc", "a=1\n"), 0o600))
			h.rc("bash", "a=1")
			check(os.Symlink("dotfiles/zshrc", h.path(".zshrc")))
			check(os.Symlink(".bashrc", h.path(".bash_profile")))
		},
		"ZDOTDIR in .zshenv": func(h *home) { h.write(".zshenv", "ZDOTDIR=~/zsh\n"); h.write("zsh/.zshrc", "alias rm='rm -i'\n") },
		"ZDOTDIR exported": func(h *home) {
			h.env = append(h.env, "ZDOTDIR="+h.path("zsh"))
			h.write("zsh/.zshrc", "alias rm='rm -i'\n")
		},
	}
	for name, prepare := range homes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			prepare(h)
			original := h.dotfiles()
			h.contains(h.succeed("agentsh", "setup", "--dry-run"), ".bashrc", "agentsh-top")
			h.equal("the files after a dry run", h.dotfiles(), original)
			h.setup()
			once := h.dotfiles()
			h.contains(h.succeed("agentsh", "setup"), "already")
			h.equal("the files after a second run", h.dotfiles(), once)
			h.succeed("agentsh", "setup", "--remove", "--yes")
			h.equal("the files after removal", h.dotfiles(), original)
			h.equal("the hook after removal", h.read(bashHook), absent)

			h.setup()
			// The lines must work before any rc file has set PATH.
			agent := h.with(asAgent, "PATH=/usr/bin:/bin")
			for _, shell := range allShells {
				h.prints(agent.run(shell, "-l", "-c", "echo $AGENT_DETECTED"), "true\n")
				p := agent.open(shell)
				h.lacks(p.ask("type rm"), "rm -i")
				h.lacks(p.Output(), "not found", "rror")
			}
			if h.read(".profile") != absent {
				h.prints(agent.run("dash", "-c", ". ~/.profile; echo $AGENT_DETECTED"), "\n")
			}
		})
	}
}

func TestSetupUsesTheLoginFileThatBashReads(t *testing.T) {
	for _, existing := range []string{".bash_profile", ".bash_login", ".profile"} {
		h := newHome(t)
		h.write(".profile", "")
		h.write(existing, "")
		h.setup()
		for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
			if has := strings.Contains(h.read(name), "agentsh"); has != (name == existing) {
				t.Errorf("with %s there, %s is %q", existing, name, h.read(name))
			}
		}
	}
}

func TestSetupMovesItsBlocksAndKeepsTheUsersLines(t *testing.T) {
	h := newHome(t)
	h.setup()
	h.write(".zshrc", "above\n"+h.read(".zshrc")+"below\n")
	h.contains(h.run("agentsh", "doctor").stdout, "misplaced")
	h.setup()
	h.contains(h.read(".zshrc"), "top <<<\nabove\nbelow\n# >>> agentsh end")
	h.succeed("agentsh", "setup", "--remove", "--yes")
	h.equal("the file that setup had created", h.read(".zshrc"), "above\nbelow\n")
}

func TestSetupLeavesWhatItCannotChange(t *testing.T) {
	h := newHome(t)
	check(os.Chmod(h.write("store/zshrc", "managed\n"), 0o444))
	check(os.Symlink("store/zshrc", h.path(".zshrc")))
	h.contains(h.succeed("agentsh", "setup", "--yes"), ".zshrc: is read-only. Add these lines", "\n# >>> agentsh end >>>\n")
	h.equal("the managed file", h.read(".zshrc"), "managed\n")

	damaged := strings.Replace(h.read(".bashrc"), "# <<< agentsh top <<<", "precious=1", 1)
	h.write(".bashrc", damaged)
	for _, flag := range []string{"--yes", "--remove"} {
		r := h.run("agentsh", "setup", "--yes", flag)
		if h.contains(r.stdout, "opens on line 1 and has lost"); r.code != 1 || h.read(".bashrc") != damaged {
			t.Errorf("setup %s gave %+v and left %q", flag, r, h.read(".bashrc"))
		}
	}
}

func TestSetupAsksAPersonAndNoOneElse(t *testing.T) {
	h := newHome(t)
	screen, code := h.onTerminal(h.with(asAgent).command("agentsh", "setup"))
	if h.contains(screen, "pass --yes"); code != 2 || h.read(".zshrc") != absent {
		t.Errorf("under an agent, setup exited %d", code)
	}
	for _, reply := range []string{"", "y"} {
		p := h.start(h.command("agentsh", "setup"))
		p.until("[y/N]")
		p.Type(reply + "\n")
		must(p.Wait(patience))
		if changed := h.read(".zshrc") != absent; changed != (reply == "y") {
			t.Errorf("after the reply %q, .zshrc is %q", reply, h.read(".zshrc"))
		}
	}
}

func TestSkipRC(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("skip_rc = true\n")
		h.rc(shell, "touch ~/read")
		h.setup()
		h.with(asAgent).open(shell).requirePlain(shell)
		h.equal("the trace of an agent's rc file", h.read("read"), absent)
		h.open(shell)
		h.equal("the trace of a person's rc file", h.read("read"), "")
	})
}

func TestTheLinesDoNothingOnceAgentshIsDeleted(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.spy()
		check(os.Remove(h.path("spy/agentsh")))
		for range 2 {
			h.prints(h.with(asAgent).run(shell, "-l", "-c", `echo "[$AGENT_DETECTED$BASH_ENV]"`), "[]\n")
			h.lacks(h.with(asAgent).open(shell).Output(), "agentsh:", "hook")
			check(os.RemoveAll(h.path(".local/state")))
		}
	})
}
