//go:build unix && conda

package e2e

import "testing"

func TestMisesEnvironmentAppliesOnceTrusted(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("work/mise.toml", "[env]\nSTAGE = 'blue'\nRAN = \"{{exec(command='touch ~/ran')}}\"\n_.path = ['bin']\n")
		h.tool("work/bin/deploy")
		h.tool("venv/deploy")
		h.setup()
		agent := h.reached().with(asAgent)
		const line = "printenv STAGE; deploy"
		// mise itself would trust every file in CI, and answer its own question under MISE_YES.
		h.equal("before", agent.with("CI=true", "MISE_YES=1").run(shell, "-c", line).stdout+h.read("ran"), absent)
		h.succeed("mise", "trust")
		h.prints(agent.run(shell, "-c", line), "blue\nwork/bin/deploy\n")
		h.prints(agent.first(h.path("venv")+":"+h.path("work/bin")).run(shell, "-c", line), "blue\nvenv/deploy\n")
		h.equal("a person's", h.reached().run(shell, "-c", line).stdout, "")
		h.configure(`keep = ["mise"]`)
		h.equal("when kept", agent.run(shell, "-c", line).stdout, "")
	})
}

func TestMiseWorksAfterASnapshot(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.write("work/mise.toml", "[env]\nSTAGE = 'blue'\n")
		h.succeed("mise", "trust")
		h.rc(shell, `eval "$(mise activate `+shell+`)"`)
		h.setup()
		r := h.with("MISE_OFFLINE=1").snapshot(shell)("echo $STAGE; cd /; no-such-program; echo $?")
		h.equal("the output", r.stdout, "blue\n127\n")
	})
}

func TestMiseLeavesWhatThePersonChoseForAnAgent(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		for _, project := range []string{"work", "other"} {
			h.write(project+"/mise.toml", "[env]\nSTAGE = '"+project+"'\n")
			h.succeed("mise", "trust", h.path(project))
		}
		h.setup()
		const person = `eval "$(mise hook-env -s bash)"; STAGE=chosen `
		agent := asAgent + ` sh -c '"$0" -c "echo \$STAGE"; cd ~/other; "$0" -c "echo \$STAGE"; true' ` + shell
		h.prints(h.reached().run("bash", "-c", person+agent), "chosen\nchosen\n")
	})
}

func TestMiseAppliesAListOfVersionsWithoutTrust(t *testing.T) {
	h := newHome(t)
	const installs = ".local/share/mise/installs/node/"
	h.tool(installs + "18.1.0/bin/node")
	h.tool(installs + "20.1.0/bin/node")
	h.setup()
	agent := h.reached().with(asAgent, "CI=true")
	for _, version := range []string{"18.1.0", "20.1.0"} {
		h.write("work/.tool-versions", "node "+version+"\n")
		h.prints(agent.run("bash", "-c", "node"), installs+version+"/bin/node\n")
	}
	const touch = "{{exec(command='touch ~/ran')}}"
	h.write("work/.tool-versions", "node 18.1.0 # "+touch+"\n")
	h.prints(agent.run("bash", "-c", ":"), "")
	h.write("work/.tool-versions", "node 18.1.0\n")
	h.write("work/mise.toml", "[env]\nRAN = \""+touch+"\"\n")
	h.prints(agent.run("bash", "-c", ":"), "")
	h.equal("the trace of an untrusted file", h.read("ran"), absent)
}

func TestMiseIsAskedAgainOnlyAfterAChange(t *testing.T) {
	h := newHome(t)
	h.write("spy/mise", "#!/bin/sh\necho >>~/runs; exec "+toolDir+"/mise \"$@\"\n")
	h.write("work/mise.toml", "[env]\n_.file = '.env'\n")
	h.write("work/.env", "STAGE=blue\n")
	h.succeed("mise", "trust")
	h.setup()
	agent := h.reached().with(asAgent).first(h.path("spy"))
	h.prints(agent.run("bash", "-c", "echo $STAGE"), "blue\n")
	h.write("runs", "")
	h.prints(agent.run("bash", "-c", "echo $STAGE"), "blue\n")
	h.equal("the runs with no change", h.read("runs"), "")
	h.write("work/.env", "STAGE=red\n")
	h.prints(agent.run("bash", "-c", "echo $STAGE"), "red\n")
	h.succeed("mise", "trust", "--untrust")
	h.prints(agent.run("bash", "-c", "echo $STAGE"), "\n")
}
