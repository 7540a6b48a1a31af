//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// trap is a set-up that misleads an agent, with the right result.
type trap struct {
	name         string
	shells       string
	bourne, fish string // the lines of the rc file
	command      string
	want         string // in the file "out"
}

var traps = []trap{
	{"rm -i", "zsh bash fish", "alias rm='rm -i' cp='cp -i'", "alias rm 'rm -i'; alias cp 'cp -i'", "rm f; cp test b; cat f b 2>/dev/null >out", "test\n"},
	{"grep as rg", "zsh bash fish", "alias grep='echo rg'", "alias grep 'echo rg'", "grep -n hello f >out", "1:hello\n"},
	{
		"eza, bat and fd", "zsh bash fish", "alias ls=eza cat=bat find=fd", "alias ls eza; alias cat bat; alias find fd",
		"ls dir >out; cat f >>out; find dir -name one >>out", "one\ntwo\nhello\ndir/one\n",
	},
	{
		"zoxide as cd", "zsh bash fish", "cd() { builtin cd /; }", "function cd; builtin cd /; end",
		"cd nosuch || echo failed >out; cd dir; cd - >/dev/null; cat f >>out", "failed\nhello\n",
	},
	{"a global alias", "zsh", "alias -g G='| grep'", "", "echo vitamin G x >out", "vitamin G x\n"},
	{"a glob that fails", "zsh bash", "shopt -s failglob 2>/dev/null", "", "echo pkg[extra] --include=*.py >out", "pkg[extra] --include=*.py\n"},
	{"a leading =", "zsh", "", "", "echo === x >out", "=== x\n"},
	{"history expansion", "zsh bash", "", "", `echo "done!now" >out`, "done!now\n"},
	{"rm *", "zsh", "", "", "rm -f dir/*; ls dir >out", ""},
	{"a comment", "zsh bash fish", "shopt -u interactive_comments 2>/dev/null", "", "echo >out a # note", "a\n"},
	{"correction", "zsh", "setopt correct correct_all", "", "touch tests; ls tests >out", "tests\n"},
	{"noclobber", "zsh bash", "set -o noclobber", "", "echo x >b; echo y >b; cp b out", "y\n"},
	{"a pager", "zsh bash fish", "export LESS=-R PAGER=less", "set -gx LESS -R; set -gx PAGER less", "git log && seq 99 | less && echo returned >out", "returned\n"},
	{"an editor", "zsh bash fish", "export EDITOR=vi VISUAL=vi", "set -gx EDITOR vi", "git commit --allow-empty || echo failed >out", "failed\n"},
	{
		"rebase --continue", "zsh bash fish", "export EDITOR=vi", "set -gx EDITOR vi",
		"sh ../conflict; git rebase --continue; git log -1 --format=%s >out", "mine\n",
	},
	{
		"a credential prompt", "zsh bash fish", "", "",
		"echo url=https://example.invalid | git credential fill || echo failed >out", "failed\n",
	},
	{"abbreviations", "fish", "", "abbr -a rm 'rm -i'; abbr -a gst 'git status'", "rm f; abbr --list >out; ls f >>out 2>/dev/null", ""},
	{"alias -", "bash", "alias -- -='cd -'", "", "alias >out", ""},
	{
		"harmless aliases and functions stay", "zsh bash fish", "alias ll='echo long' python='echo three'; node() { echo lazy; }",
		"alias ll 'echo long'; alias python 'echo three'; function node; echo lazy; end", "ll >out; python >>out; node >>out", "long\nthree\nlazy\n",
	},
}

func (h *home) prepareTraps() {
	h.repository()
	for name, content := range map[string]string{"f": "hello\n", "b": "b\n", "test": "test\n", "dir/one": "", "dir/two": ""} {
		h.write("work/"+name, content)
	}
	h.write("conflict", `git checkout -qb side; git commit -qam mine; git checkout -q main; echo other >tracked
git commit -qam theirs; git rebase main side; echo both >tracked; git add tracked`)
}

func TestNothingMisleadsAnAgentAtAPrompt(t *testing.T) {
	for _, trap := range traps {
		for _, order := range []string{"line first", "line last"} {
			t.Run(trap.name+", "+order, func(t *testing.T) {
				forEach(t, strings.Fields(trap.shells), func(h *home, shell string) {
					lines := []string{initLine(shell), pick(shell, trap.bourne, trap.fish)}
					if order == "line last" {
						slices.Reverse(lines)
					}
					h.rc(shell, lines...)
					h.prepareTraps()
					screen := h.with(asAgent).open(shell).enter(trap.command)
					h.equal(fmt.Sprintf("the result (with the screen %q)", screen), h.read("work/out"), trap.want)
				})
			})
		}
	}
}

// A snapshot is taken by a shell that sources the rc file and never shows a prompt.
func TestNothingMisleadsAnAgentWithoutAPrompt(t *testing.T) {
	for _, trap := range traps {
		t.Run(trap.name, func(t *testing.T) {
			forEach(t, strings.Fields(trap.shells), func(h *home, shell string) {
				// Debian's .bashrc returns early, and so never reaches the closing block.
				h.rc(shell, pick(shell, trap.bourne, trap.fish), map[string]string{"bash": "case $- in *i*) ;; *) return ;; esac"}[shell])
				h.setup()
				h.prepareTraps()
				source := map[string]string{"zsh": "source ~/.zshrc; ", "bash": "shopt -s expand_aliases; source ~/.bashrc; "}[shell]
				r := h.with(asAgent, "COMMAND="+trap.command).run(shell, "-c", source+`eval "$COMMAND"`)
				h.equal(fmt.Sprintf("the result (with %+v)", r), h.read("work/out"), trap.want)
			})
		})
	}
}

func TestALaterAliasIsCaughtWithTheLineAlone(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, initLine(shell), pick(shell, "alias rm='rm -i' ll='echo long'", "alias rm 'rm -i'; alias ll 'echo long'"))
		h.write("work/f", "")
		out, _ := h.onTerminal(h.with(asAgent).command(shell, "-ic", "rm f; ll"))
		h.equal("the output", out, "long\n")
		h.equal("the file", h.read("work/f"), absent)
	})
}

func TestAValueThatNeverWaitsStays(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h = h.with(asAgent, "PAGER=head -n 10000 | cat", "GIT_EDITOR=:", "VISUAL=code --wait", "GIT_PAGER=delta")
		h.prints(h.script(shell, "printenv PAGER; printenv GIT_EDITOR; basename $VISUAL; printenv GIT_PAGER"), "head -n 10000 | cat\n:\nagentsh-editor\ncat\n")
	})
}

func TestSudoFailsInsteadOfAsking(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("fake/sudo", "#!/bin/sh\necho \"$*\"\n")
		r := h.first(h.path("fake")).with(asAgent).script(shell, "sudo -u db psql -S", "sudo -u db -S id", "sudo -V")
		h.prints(r, "-n -u db psql -S\n-u db -S id\n-V\n")
	})
}

func TestSettings(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure(`keep = ["ls", "NO_CLOBBER", "EDITOR"]
drop = ["docker"]
prompt = "all> "
[env]
FOO = "all"
[agent.Cline]
prompt = "cline> "
env.FOO = "own"
`)
		h.rc(shell, pick(shell, "alias ls='echo mine' docker='echo podman'; set -C", "alias ls 'echo mine'; alias docker 'echo podman'"), initLine(shell))
		h.write("fake/docker", "#!/bin/sh\necho real\n")
		p := h.first(h.path("fake")).with("CLINE_ACTIVE=1", "EDITOR=nano").open(shell)
		p.until("cline> ")
		h.equal("ls", p.ask("ls"), "mine")
		h.equal("docker", p.ask("docker"), "real")
		h.equal("the variables", p.ask("echo $FOO $EDITOR"), "own nano")
		if shell != "fish" {
			h.equal("noclobber", p.ask("[[ -o noclobber ]] && echo on"), "on")
		}
		h.prints(h.with(asAgent).script(shell, "echo $FOO"), "all\n")
	})
}

// state lists what a shell's user has set up.
var state = map[string]string{
	"zsh":  `{ alias -L; setopt; functions cd ls rm git precmd; print -r -- $PS1 $RPROMPT $precmd_functions; bindkey '^I'; env | grep -E 'PAGER|EDITOR|^TERM'; }`,
	"bash": `{ alias; shopt; set -o; declare -f cd ls rm git; echo "$PS1"; bind -v; env | grep -E 'PAGER|EDITOR|^TERM'; }`,
	"fish": `begin; abbr --show; functions cd rm git fish_prompt | string match -v '#*'; functions -q ls; echo $status; env | grep -E 'PAGER|EDITOR|^TERM' | sort; end`,
}

var personalRC = map[string]string{
	"zsh":  `alias rm='rm -i' ll='ls -l'; alias -g G='| grep'; cd() { builtin cd "$@" && : mine; }; setopt noclobber correct; PS1='%F{red}mine%f> '; RPROMPT=right; export EDITOR=vi`,
	"bash": `alias rm='rm -i' ll='ls -l'; cd() { builtin cd "$@" && : mine; }; set -C; shopt -s failglob; PS1='\[\e[31m\]mine\[\e[0m\]> '; export EDITOR=vi`,
	"fish": `alias rm 'rm -i'; abbr -a -g gst 'git status'; function cd; builtin cd $argv; end; function fish_prompt; echo 'mine> '; end; set -gx EDITOR vi`,
}

func TestOffGivesTheShellBack(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, personalRC[shell])
		want := h.open(shell).ask(state[shell])
		h.contains(want, "mine", "rm -i")
		for _, lines := range [][]string{{initLine(shell), personalRC[shell]}, {personalRC[shell], initLine(shell)}} {
			h.rc(shell, lines...)
			p := h.with(asAgent).open(shell)
			h.lacks(p.ask(state[shell]), "mine", "rm -i")
			p.enter("agentsh off")
			h.equal("the state after off", p.ask(state[shell]), want)
			h.equal("a child shell", p.ask(shell+` -c '`+initLine(shell)+`; echo $AGENT_DETECTED $EDITOR'`), "false vi")
		}
	})
}

func TestAPersonsShellIsUntouched(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		observe := func() (screen, setUp string) {
			p := h.start(h.command(shell))
			for _, line := range []string{"false", "echo hi"} {
				screen += p.until("> ")
				p.Type(line + "\n")
				screen += p.until("\n")
			}
			screen += p.until("hi\r\n")
			if shell == "fish" {
				// How often fish repaints a line depends on timing.
				screen, _, _ = strings.Cut(screen, "> ")
			}
			return screen, p.ask(state[shell])
		}
		h.rc(shell, personalRC[shell])
		observe()
		wantScreen, wantState := observe()
		h.rc(shell, initLine(shell), personalRC[shell])
		for _, way := range []string{"the line", "setup"} {
			screen, state := observe()
			h.equal("the screen with "+way, screen, wantScreen)
			h.equal("the state with "+way, state, wantState)
			h.rc(shell, personalRC[shell])
			h.setup()
		}
	})
}
