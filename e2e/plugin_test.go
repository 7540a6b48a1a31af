//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShellModulesDetectAnAgent(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		// As the API's own example has it: registered first, and careless about unset variables.
		h.write(".config/agentsh/agents/myagent.sh", "AGENT_DETECT_FUNCS+=(_detect_nothing _detect_myagent)\n_detect_myagent() { [[ -n $MY_AGENT ]]; }\n")
		h.write(".config/agentsh/agents/myagent.fish", "set -a AGENT_DETECT_FUNCS _detect_myagent\nfunction _detect_myagent; set -q MY_AGENT; end\n")
		run := func(h *home) result {
			return h.run(shell, "-c", pick(shell, "set -eu; ", "")+initLine(shell)+"; echo $AGENT_DETECTED; agentsh detect || true")
		}
		h.prints(run(h), "false\n")
		h.prints(run(h.with("MY_AGENT=1")), "true\nmyagent\n")
		h.prints(run(h.with("MY_AGENT=1", "AGENTSH_MODE=human")), "false\n")
		h.setup()
		h.with("MY_AGENT=1").open(shell).requirePlain(shell)
	})
}

func TestAFunctionRegisteredInTheRCFileCounts(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.rc(shell, personalRC[shell], pick(shell, "AGENT_DETECT_FUNCS+=(mine); mine() { true; }", "set -a AGENT_DETECT_FUNCS mine; function mine; true; end"))
		h.setup()
		p := h.open(shell)
		p.requirePlain(shell)
		h.equal("the agent", p.ask("echo $AI_AGENT"), "mine")
	})
}

func TestLegacyMarkerFiles(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		verdict := func(name, pid, content string) string {
			r := h.run(shell, "-c", "echo '"+content+"' >$TMPDIR/"+name+pid+"; "+initLine(shell)+"; echo $AGENT_DETECTED; rm $TMPDIR/"+name+pid)
			return strings.TrimSpace(r.stdout + r.stderr)
		}
		own, parent := pick(shell, "$$", "$fish_pid"), itoa(os.Getpid())
		const marked = `{"isAgentSession":true}`
		h.equal("with the shell's pid", verdict(".vscode_copilot_agent_", own, marked), "true")
		h.equal("with its parent's", verdict(".vscode_agent_", parent, marked), "true")
		h.equal("with another pid", verdict(".vscode_agent_", "1", marked), "false")
		h.equal("with other content", verdict(".vscode_agent_", own, `{"isAgentSession":false}`), "false")
		if os.Geteuid() == 0 {
			check(os.Chown(h.write("tmp/.vscode_agent_"+parent, marked), 4242, 4242))
			h.prints(h.script(shell, "echo $AGENT_DETECTED"), "false\n")
		}
	})
}

// copyOfSource copies this repository's files, as a clone has them.
func (h *home) copyOfSource(name string) string {
	h.t.Helper()
	check(os.MkdirAll(h.path(name), 0o755))
	h.succeed("sh", "-c", `cd "$0" && tar -cf - --exclude=./.git --exclude=./bin --exclude=./dist --exclude=./.tools --exclude=./agents . | tar -xf - --no-same-owner -C "$1"`,
		repoRoot, h.path(name))
	return h.path(name)
}

// withoutAgentsh takes the built binaries off PATH.
func (h *home) withoutAgentsh() *home { return h.with("PATH=" + toolDir + ":/usr/bin:/bin") }

// withGo adds Go, with the caches of the real one, and still no agentsh.
func (h *home) withGo() *home {
	h.t.Helper()
	ask := h.command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE")
	ask.Env = os.Environ()
	dirs := strings.Split(h.exec(ask).stdout, "\n")
	return h.with("PATH="+toolDir+":"+dirs[0]+"/bin:/usr/bin:/bin", "GOCACHE="+dirs[1], "GOMODCACHE="+dirs[2], "GOPROXY=off", "GOTOOLCHAIN=local")
}

func TestThePluginBuildsItselfOnce(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	plugin := h.copyOfSource("custom/plugins/agentsh")
	// Plugin managers source a plugin from inside a function.
	h.rc("zsh", "setopt warn_create_global; load() { source $1 }; load "+plugin+"/agentsh.plugin.zsh", hookThemes["zsh"])

	h.write("nogo/placeholder", "")
	h.contains(h.with("PATH="+h.path("nogo")).open("zsh").Output(), "Go is needed")
	h = h.withGo()
	h.prints(h.run("zsh", "-c", "source ~/.zshrc"), "")
	h.equal("the binary after a shell that is not interactive", h.read("custom/plugins/agentsh/bin/agentsh"), absent)

	screen, _ := h.onTerminal(h.command("zsh", "-ic", "echo $AGENT_DETECTED; agentsh version"))
	h.contains(screen, "building, once", "Go may download modules", "false\nagentsh ")
	agent := h.with("COPILOT_AGENT=1").open("zsh")
	agent.requirePlain("zsh")
	h.lacks(agent.Output(), "building", "created globally")

	h.write("custom/plugins/agentsh/agents/beside.sh", "typeset -ga AGENT_DETECT_FUNCS; AGENT_DETECT_FUNCS+=(_detect_beside); _detect_beside() { [[ -n $BESIDE ]] }")
	h.equal("an agent from a module beside the plugin", h.with("BESIDE=1").open("zsh").ask("echo $AGENTSH_AGENT"), "beside")
}

func TestThePluginStartsNoProcessForAPerson(t *testing.T) {
	h := newHome(t)
	h.spy()
	h.write(".zshenv", "")
	h.rc("zsh", "source "+repoRoot+"/plugin/agentsh.plugin.zsh")
	p := h.withoutAgentsh().open("zsh")
	h.equal("the verdict and the function", p.ask("echo $AGENT_DETECTED $+functions[agent_terminal_detection_autoupdate]"), "false 1")
	h.lacks(p.Output(), "called")
}

func TestThePluginFindsItsCheckoutThroughALink(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	checkout := h.copyOfSource("checkout")
	check(os.Symlink(binDir, checkout+"/bin"))
	for link, target := range map[string]string{"whole": "", "folder": "/plugin", "shim/agentsh.plugin.zsh": "/agentsh.plugin.zsh", "file/agentsh.plugin.zsh": "/plugin/agentsh.plugin.zsh"} {
		check(os.MkdirAll(filepath.Dir(h.path(link)), 0o755))
		check(os.Symlink(checkout+target, h.path(link)))
		folder, _, _ := strings.Cut(link, "/")
		r := h.withoutAgentsh().run("zsh", "-fc", "source ~/"+folder+"/agentsh.plugin.zsh; echo $AGENT_DETECTED; whence agentsh")
		h.prints(r, "false\n"+checkout+"/bin/agentsh\n")
	}
}

func TestTheFishPlugin(t *testing.T) {
	h := newHome(t)
	// fisher copies conf.d.
	h.write(".config/fish/conf.d/agentsh.fish", string(must(os.ReadFile(repoRoot+"/plugin/conf.d/agentsh.fish"))))
	h.contains(h.withoutAgentsh().open("fish").Output(), "the binary is missing")
	h.write("gateway/agentsh", "#!/bin/sh\necho 'echo from the gateway'\n")
	h.rc("fish", hookThemes["fish"])
	for range 2 { // without the hook, and then through it
		p := h.first(h.path("gateway")).with(asAgent).open("fish")
		p.requirePlain("fish")
		h.lacks(p.Output(), "gateway")
	}
}
