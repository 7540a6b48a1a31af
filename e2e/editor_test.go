//go:build unix

package e2e

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"testing"
)

var markPattern = regexp.MustCompile(`\x1b\][16]33;([A-C]|D(?:;\d+)?)(?:;[^\a\x1b]*)?(?:\a|\x1b\\)`)

// openInEditor starts a shell as VS Code does. testdata/editor imitates its
// scripts; AGENTSH_TEST_VSCODE may name a folder with the real ones.
func (h *home) openInEditor(shell string) *pane {
	scripts := cmp.Or(os.Getenv("AGENTSH_TEST_VSCODE"), repoRoot+"/e2e/testdata/editor")
	h = h.with("TERM_PROGRAM=vscode", "VSCODE_INJECTION=1", "COPILOT_AGENT=1")
	switch shell {
	case "zsh":
		h.write("injected/.zshrc", string(must(os.ReadFile(scripts+"/shellIntegration-rc.zsh"))))
		return h.with("ZDOTDIR="+h.path("injected"), "USER_ZDOTDIR="+h.dir).open("zsh", "-i")
	case "bash":
		return h.open("bash", "--init-file", scripts+"/shellIntegration-bash.sh")
	}
	return h.open("fish", "--init-command", "source "+scripts+"/shellIntegration.fish")
}

// requireMarks runs three commands, and checks the marks of one family that arrive.
func (p *pane) requireMarks(family string) {
	p.h.t.Helper()
	end := "\x1b]" + family + ";B"
	p.until(end)
	screen := ""
	for _, line := range []string{"sh -c 'exit 3'", "true", "false"} {
		p.Type(line + "\n")
		screen += p.until("\x1b]"+family+";D") + p.until(end)
	}
	got := ""
	for _, mark := range markPattern.FindAllStringSubmatch(screen+"\a", -1) {
		if strings.HasPrefix(mark[0], "\x1b]"+family) {
			got += mark[1] + " "
		}
	}
	// A repaint repeats the prompt, and its marks with it.
	got = regexp.MustCompile(`(A B )+`).ReplaceAllString(got, "A B ")
	p.h.equal("the marks", strings.TrimPrefix(got, "A B "), "C D;3 A B C D;0 A B C D;1 A B ")
	p.h.contains(screen, "$ ")
	p.h.lacks(screen, "theme", "❯")
}

func TestAnEditorsMarksArrive(t *testing.T) {
	for _, way := range []string{"line first", "line last", "setup", "fancy"} {
		t.Run(way, func(t *testing.T) {
			forEach(t, allShells, func(h *home, shell string) {
				switch way {
				case "line first":
					h.rc(shell, initLine(shell), hookThemes[shell])
				case "line last":
					h.rc(shell, hookThemes[shell], initLine(shell))
				case "fancy":
					h.rc(shell, initLine(shell), fancyTheme(shell))
				default:
					h.rc(shell, hookThemes[shell])
					h.setup()
				}
				p := h.openInEditor(shell)
				p.requireMarks("633")
				if way != "fancy" {
					p.enter("agentsh off")
					h.contains(p.until("theme")+p.enter("true"), "\x1b]633;A", "\x1b]633;B")
				}
			})
		})
	}
}

// powerlevel10k switches the editor's script off, to print marks of its own.
func TestMarksArriveWhenAMutedThemeOwnedThem(t *testing.T) {
	h := newHome(t)
	h.rc("zsh", initLine("zsh"), `typeset -gri __p9k_force_term_shell_integration=1; unset VSCODE_SHELL_INTEGRATION
_p9k_precmd() { PS1=theme; }; precmd_functions+=(_p9k_precmd)`)
	h.openInEditor("zsh").requireMarks("133")
}

// VS Code gives an agent no output if the line that bash reports is not the one that it sent.
func TestAnEditorIsToldTheLineThatRuns(t *testing.T) {
	const script = `VSCODE_SHELL_INTEGRATION=1; . ~/.bashrc; HISTCONTROL=${LATE:-$HISTCONTROL}
[[ $HISTCONTROL == *ignore* ]] && __vsc_history_verify=0 || __vsc_history_verify=1
__vsc_original_prompt_command=$PROMPT_COMMAND PROMPT_COMMAND=__vsc_prompt_cmd_original
__vsc_prompt_cmd_original() { eval "$__vsc_original_prompt_command"; waiting=yes; }
report() { if ((__vsc_history_verify)); then echo "<$(history 1 | sed 's/ *[0-9]* *//')>"; else echo "<$BASH_COMMAND>"; fi; }
trap '[[ -z $waiting ]] || { waiting=; report; }' DEBUG
`
	for name, with := range map[string][2]string{"rc": {"", "LATE="}, "editor": {"", "LATE=ignorespace"}, "kept": {"keep = ['HISTFILE']\n", "LATE="}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t).with(asAgent, with[1])
			h.configure(with[0])
			h.rc("bash", "HISTCONTROL=ignoreboth HISTTIMEFORMAT='%F '")
			h.setup()
			p := h.open("bash", "--init-file", h.write("editor.sh", script))
			h.contains(p.enter(" echo one"), "<echo one>\r\none\r\n")
		})
	}
}
