//go:build unix && themes

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These tests need clones of the real projects, which the variables name:
//
//	AGENTSH_TEST_OMZ=... AGENTSH_TEST_P10K=... AGENTSH_TEST_PREZTO=... AGENTSH_TEST_OMB=... go test -tags themes -run TestReal ./e2e

func clone(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Fatalf("set %s", variable)
	}
	return os.Getenv(variable)
}

const instantPrompt = `[[ ! -r ~/.cache/p10k-instant-prompt-${(%):-%n}.zsh ]] || source ~/.cache/p10k-instant-prompt-${(%):-%n}.zsh`

func TestRealThemes(t *testing.T) {
	omz, p10k := clone(t, "AGENTSH_TEST_OMZ"), clone(t, "AGENTSH_TEST_P10K")
	for _, theme := range []string{"robbyrussell", "powerlevel10k", "powerlevel10k instant"} {
		for _, way := range []string{"line first", "line last", "plugin", "setup"} {
			t.Run(theme+", "+way, func(t *testing.T) {
				t.Parallel()
				h := newHome(t)
				h.repository()
				check(os.MkdirAll(h.path("custom/plugins"), 0o755))
				check(os.Symlink(repoRoot, h.path("custom/plugins/agentsh")))
				check(os.Symlink(p10k, h.path("custom/powerlevel10k")))
				name, instant := strings.CutSuffix(theme, " instant")
				h.rc("zsh", when(way == "line first", initLine("zsh")), when(instant, instantPrompt),
					"ZSH="+omz+" ZSH_CUSTOM=~/custom ZSH_CACHE_DIR=~/.cache ZSH_DISABLE_COMPFIX=true", "zstyle ':omz:update' mode disabled",
					"ZSH_THEME="+when(name != "robbyrussell", "powerlevel10k/")+name, "plugins=(git common-aliases "+when(way == "plugin", "agentsh")+")",
					"source $ZSH/oh-my-zsh.sh", when(name != "robbyrussell", "source "+p10k+"/config/p10k-lean.zsh; POWERLEVEL9K_DISABLE_GITSTATUS=true"),
					"for extra in "+os.Getenv("AGENTSH_TEST_ZSH_PLUGINS")+"; do source $extra; done", when(way == "line last", initLine("zsh")))
				if way == "setup" {
					h.setup()
				}
				cached := func() bool { return len(must(filepath.Glob(h.path(".cache/p10k-*/prompt-*")))) > 0 }
				person := h.with("TERM_PROGRAM=kiro").open("zsh")
				if instant {
					h.eventually("the instant prompt is cached", cached)
					person = h.with("TERM_PROGRAM=kiro").open("zsh")
				}
				h.equal("a person's verdict and alias", person.ask("echo $AGENT_DETECTED $aliases[rm]"), "false rm -i")
				h.lacks(person.Output(), "WARNING")

				agent := h.with(asAgent).open("zsh")
				t.Logf("the start costs %d bytes", len(agent.Output()))
				agent.requirePlain("zsh")
				h.equal("the aliases", agent.ask("echo [$aliases[rm]] $aliases[gst] G 'x?a=b'"), "[] git status G x?a=b")
				agent.enter("source ~/.zshrc")
				agent.requirePlain("zsh")
				if instant && !cached() {
					t.Error("the person's cache is gone")
				}
				agent.enter("agentsh off")
				h.contains(agent.enter("true"), "\x1b[")
				h.lacks(agent.Output(), "read-only", "rror", "WARNING")
				// With nothing of agentsh's after powerlevel10k, the editor's own script stays off.
				family := map[bool]string{true: "633", false: "133"}[name == "robbyrussell" || way == "setup" || way == "line last"]
				h.openInEditor("zsh").requireMarks(family)
			})
		}
	}
}

func TestRealFrameworksLoadInSilence(t *testing.T) {
	omz, prezto, omb := clone(t, "AGENTSH_TEST_OMZ"), clone(t, "AGENTSH_TEST_PREZTO"), clone(t, "AGENTSH_TEST_OMB")
	for name, rc := range map[string]string{
		"zsh oh-my-zsh": "ZSH=" + omz + " ZSH_CACHE_DIR=~/.cache ZSH_DISABLE_COMPFIX=true ZSH_THEME=robbyrussell\nzstyle ':omz:update' mode prompt\n" +
			"plugins=(git python dotenv common-aliases z)\necho LAST_EPOCH=1 >~/.cache/.zsh-update; source $ZSH/oh-my-zsh.sh",
		"zsh prezto": "zstyle ':prezto:load' pmodule environment terminal editor history directory spectrum utility git prompt\n" +
			"zstyle ':prezto:module:prompt' theme minimal\nsource " + prezto + "/init.zsh",
		"bash oh-my-bash": "case $- in *i*) ;; *) return ;; esac\nexport OSH=" + omb + "; OSH_THEME=font DISABLE_AUTO_UPDATE=true OSH_CACHE_DIR=~/.cache\n" +
			"completions=(git); aliases=(general); plugins=(git)\nsource $OSH/oh-my-bash.sh",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, shell := newHome(t), strings.Fields(name)[0]
			h.repository()
			h.write("work/app/.env", "FROM_DOTENV=yes\n")
			h.rc(shell, rc)
			h.setup()
			p := h.start(h.with(asAgent).command(shell))
			h.equal("the start", p.until("$ "), "$ ")
			p.enter("")
			p.requirePlain(shell)
			p.Type("cd app\n")
			p.until("\n$ ")
			h.equal("the command after a cd", p.ask("echo ${PWD##*/} $FROM_DOTENV"), "app")
			h.prints(h.with(asAgent).run(shell, "-lc", "source ~/"+rcFiles[shell]+"; eval 'ls -A'"), ".git\napp\ntracked\n")
			h.lacks(h.run("agentsh", "doctor").stdout, "fault", "prints")
		})
	}
}
