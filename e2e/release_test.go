//go:build unix

package e2e

import "testing"

// released fills the home with what release 0d45bb9 left there. It returns the home as an agent has it.
func (h *home) released() *home {
	h.thaw("0d45bb9")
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

func TestTheReleasedBlocksLoadTodaysHook(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		agent := h.released()
		h.renewHook(shell)
		agent.open(shell).requireReleasedSettings()

		r := agent.with("BASH_ENV="+h.path(bashHook)).run(shell, "-c", "echo $AGENTSH_AGENT; git reset --hard")
		h.equal("the agent of a command", r.stdout, "acme\n")
		h.equal("the status of a refused command", itoa(r.code), "77")

		p := h.open(shell)
		h.equal("a person's verdict", p.ask("echo $AGENT_DETECTED"), "false")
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

func TestTheBlocksOfEachReleaseAreRenewedAndRemoved(t *testing.T) {
	t.Parallel()
	fresh := newHome(t)
	for name, own := range ownLines {
		if own != absent {
			fresh.write(name, own)
		}
	}
	fresh.setup()

	for _, release := range []string{"0d45bb9", "278f7e8", "1f12d31"} {
		for _, isRenewed := range []bool{false, true} {
			h := newHome(t)
			h.thaw(release)
			if isRenewed {
				h.setup()
				for name := range ownLines {
					h.equal(release+"'s renewed "+name, h.read(name), fresh.read(name))
				}
			}
			h.succeed("agentsh", "setup", "--yes", "--remove")
			for name, own := range ownLines {
				h.equal(release+"'s "+name, h.read(name), own)
			}
		}
	}
}

// ownLines are the startup files of every fixture as they were before `setup`.
var ownLines = map[string]string{
	".zshrc":                              "alias rm='rm -i'\n",
	".bashrc":                             "alias rm='rm -i'\n",
	".config/fish/config.fish":            "alias rm 'rm -i'\n",
	".zshenv":                             absent,
	".profile":                            absent,
	".config/fish/conf.d/00-agentsh.fish": absent,
}
