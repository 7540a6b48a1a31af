//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// released fills the home with what release 0d45bb9 left there, and with the
// current binary in that release's place.
func (h *home) released() *home {
	fill := strings.NewReplacer("@HOME@", h.dir, "@BINARY@", binDir+"/agentsh")
	for _, file := range must(txtar.ParseFile("testdata/0d45bb9.txtar")).Files {
		h.write(file.Name, fill.Replace(string(file.Data)))
	}
	h.repository()
	h.write("safe/a/file", "precious")
	return h.with("ACME_SESSION=1")
}

// requireReleasedSettings checks an agent's shell against the released config.toml.
func (p *pane) requireReleasedSettings() {
	h := p.h
	h.t.Helper()
	p.until("acme> ")
	h.equal("the variables", p.ask("echo $AGENT_DETECTED $AGENTSH_AGENT $FROM_CONFIG"), "true acme acme")
	for _, command := range []string{"git reset --hard", "touch denied", "mkdir denied", "rm -r ~/safe/a"} {
		h.contains(p.enter(command), "agentsh: refused")
	}
	h.equal("the work", h.read("work/tracked")+h.read("safe/a/file"), "new\nprecious")
	h.equal("an allowed command", p.ask("touch denied but allowed; rm denied but; ls"), "allowed\ntracked")
	p.enter("rm allowed")
}

func TestTheReleasedBlocksAndHooksAreServed(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		for _, start := range []func(agent *home){
			func(agent *home) { agent.open(shell).requireReleasedSettings() },
			func(agent *home) {
				r := agent.with("BASH_ENV="+h.path(bashHook)).run(shell, "-c", "echo $AGENTSH_AGENT; git reset --hard")
				if r.stdout != "acme\n" || r.code != 77 {
					h.t.Errorf("got %+v", r)
				}
			},
			func(*home) {
				p := h.open(shell)
				h.equal("a person's verdict", p.ask("echo $AGENT_DETECTED"), "false")
				h.contains(p.ask("type rm"), "rm -i")
			},
		} {
			// First through the released hook, and then through the one that replaces it.
			h.run("rm", "-rf", ".git", "tracked", h.path(compiledHook))
			agent := h.released()
			start(agent)
			h.succeed("agentsh", "init", shell)
			start(agent)
		}
	})
}

func TestAShellFromBeforeTheUpdateGoesOn(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		agent, blocks := h.released(), h.read(rcFiles[shell])
		h.rc(shell, pick(shell, "alias rm='rm -i'", "alias rm 'rm -i'"), "source ~/agent."+shell)
		for _, name := range []string{".zshenv", ".config/fish/conf.d/00-agentsh.fish"} {
			check(os.Remove(h.path(name)))
		}
		h.write("fake/sudo", "#!/bin/sh\necho \"$*\"\n")
		p := agent.first(h.path("fake")).with("EDITOR=nano").open(shell)
		h.contains(p.ask("type git"), "function")
		p.requireReleasedSettings()
		h.equal("sudo's arguments", p.ask("sudo id"), "-n id")
		h.contains(p.enter("rm -rf $(seq 200) ~"), "agentsh: refused")

		h.write(rcFiles[shell], blocks)
		h.succeed("agentsh", "init", shell)
		h.lacks(p.enter("source ~/"+rcFiles[shell]), "not found", "Unknown command")
		p.requireReleasedSettings()
		p.enter("agentsh off")
		h.equal("the variables after off", p.ask(`echo "$AGENT_DETECTED $EDITOR [$GIT_EDITOR$PIP_NO_INPUT]"`), "false nano []")
		h.contains(p.ask("type rm"), "rm -i")
	})
}

func TestTheReleasedModuleIsRead(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.released()
	h.write("work/ACME.md", "")
	h.prints(h.run("agentsh", "providers"), "Acme Coder\n")
	h.prints(h.with("ACME_API_KEY=x").run("agentsh", "detect"), "acme\n")
	h.prints(h.with("ACME_NAME=acme-cli").run("agentsh", "detect"), "acme-cli\n")
	h.prints(h.exec(h.under("acme-beta", "pipe", "sh", "-c", "agentsh detect && agentsh output")), "acme\n")
	h.equal("a disabled agent", h.with("REPL_ID=1").run("agentsh", "detect").stdout, "")
}

func TestTheReleasedBlocksAreRenewedAndRemoved(t *testing.T) {
	for _, steps := range [][]string{{"--remove"}, {"--yes", "--remove"}} {
		h := newHome(t)
		h.released()
		for _, flag := range steps {
			h.succeed("agentsh", "setup", "--yes", flag)
		}
		for name, want := range map[string]string{
			".zshrc": "alias rm='rm -i'\n", ".bashrc": "alias rm='rm -i'\n", rcFiles["fish"]: "alias rm 'rm -i'\n",
			".zshenv": absent, ".profile": absent, ".config/fish/conf.d/00-agentsh.fish": absent,
		} {
			h.equal(name, h.read(name), want)
		}
	}
}
