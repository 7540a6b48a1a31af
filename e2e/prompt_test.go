//go:build unix

package e2e

import (
	"slices"
	"strings"
	"testing"
)

// hookThemes set a coloured prompt and a title before every prompt.
var hookThemes = map[string]string{
	"zsh": `theme() { PS1='%F{red}%~ theme%f %# '; RPROMPT='%T'; }; title() { print -n '\e]2;title\a'; }
precmd_functions+=(theme); preexec_functions=(title); setopt prompt_sp prompt_cr`,
	"bash": `theme() { PS1='\[\e[31m\]\w theme\[\e[0m\] \$ '; }; PROMPT_COMMAND='theme; printf "\033]0;title\007"'`,
	"fish": `function fish_prompt; set_color red; echo 'theme> '; end; function fish_right_prompt; date; end`,
}

// fancyTheme is starship under `make test-conda`.
var fancyTheme = func(shell string) string { return hookThemes[shell] }

// cycle returns what one `echo hi` costs, from prompt to prompt.
func (p *pane) cycle() (cost string) {
	p.h.t.Helper()
	p.until("$ ")
	for range 3 {
		p.Type("echo hi\n")
		cost = p.until("\n") + p.until("hi\r\n") + p.until("$ ")
	}
	return cost
}

func (p *pane) requirePlain(shell string) {
	p.h.t.Helper()
	cost, limit := p.cycle(), map[string]int{"zsh": 20, "bash": 20, "fish": 150}[shell]
	if len(cost) > limit || shell != "fish" && strings.Contains(cost, "\x1b") {
		p.h.t.Errorf("echo hi costs %d bytes, with a limit of %d: %q", len(cost), limit, cost)
	}
}

func TestThePromptIsPlain(t *testing.T) {
	themes := map[string]func(string) string{
		"none":  func(string) string { return "" },
		"fancy": fancyTheme,
		"hook":  func(shell string) string { return hookThemes[shell] },
		"array": func(shell string) string {
			return hookThemes[shell] + map[string]string{"zsh": "; precmd_functions=(theme)", "bash": "; PROMPT_COMMAND=(theme)"}[shell]
		},
	}
	for name, theme := range themes {
		for _, way := range []string{"line first", "line last", "setup"} {
			t.Run(name+", "+way, func(t *testing.T) {
				forEach(t, allShells, func(h *home, shell string) {
					lines := []string{initLine(shell), theme(shell)}
					if way == "line last" {
						slices.Reverse(lines)
					}
					if h.rc(shell, lines...); way == "setup" {
						h.rc(shell, theme(shell))
						h.setup()
					}
					p := h.with(asAgent).open(shell)
					p.requirePlain(shell)
					p.enter("source ~/" + rcFiles[shell])
					p.requirePlain(shell)
					h.equal("the terminal that commands see", p.ask("printenv TERM"), "xterm-256color")
					h.equal("its width", p.ask("echo $COLUMNS"), "80")
				})
			})
		}
	}
}

func TestStatusesAndLongLinesSurviveThePrompt(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, initLine(shell), fancyTheme(shell))
		p := h.with(asAgent).open(shell)
		statuses := map[string]string{"zsh": "$? $pipestatus", "bash": "$? ${PIPESTATUS[*]}", "fish": "$status $pipestatus"}[shell]
		want := "5 3 5"
		if shell == "bash" && p.ask("echo ${BASH_VERSINFO[0]}") == "3" {
			statuses, want = "$?", "5" // any PROMPT_COMMAND costs bash 3 its PIPESTATUS
		}
		h.equal("the statuses", p.ask("sh -c 'exit 3' | sh -c 'exit 5'\necho "+statuses), want)
		p.until("$ ")
		long := strings.Repeat("0123456789", 500)
		h.equal("the long line", p.ask("echo "+long), long)
		if shell != "fish" {
			p.until("$ ")
			h.equal("a tab", p.ask("echo 'a\tb'"), "a\tb")
		}
	})
}

func TestThePromptCanBeKept(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, initLine(shell), personalRC[shell])
		h.with("AI_AGENT=openhands").open(shell).until("mine")
		h.configure("prompt = false\n")
		p := h.with(asAgent).open(shell)
		p.until("mine")
		h.lacks(p.ask("type rm"), "rm -i")
	})
}

func TestOtherToolsGoOnWorking(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		load := func(command string) string { return pick(shell, `eval "$(`+command+`)"`, command+" | source") }
		h.rc(shell, initLine(shell), fancyTheme(shell), load("direnv hook "+shell), load("zoxide init "+shell))
		h.write("work/project/.envrc", "export FROM_DIRENV=yes\n")
		h.succeed("direnv", "allow", "project")
		p := h.with(asAgent).open(shell)
		p.enter("cd project")
		h.equal("direnv's variable", p.ask("echo $FROM_DIRENV"), "yes")
		p.enter("cd /")
		h.equal("zoxide's memory", p.ask("zoxide query project"), h.path("work/project"))
		p.requirePlain(shell)
	})
}
