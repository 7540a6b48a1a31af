//go:build unix

package e2e

import "testing"

func TestAnAllowedEnvrcAppliesAndABlockedOneNever(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		h.write("work/.envrc", "touch ran; export V=yes; PATH_add tools\n")
		h.write("work/tools/mine", "#!/bin/sh\necho mine\n")
		agent := h.reached().with("CLAUDECODE=1")
		h.prints(agent.run(shell, "-c", `echo "[$V]"; ls`), "[]\ntools\n")
		h.succeed("direnv", "allow")
		// Claude Code's snapshot sets its own PATH.
		h.write("snapshot", pick(shell, "export PATH=/usr/bin:/bin\n", ""))
		h.prints(agent.run(shell, "-c", `source ~/snapshot && eval 'echo "[$V]"; mine'`), "[yes]\nmine\n")
		h.configure("keep = ['direnv']")
		h.prints(agent.run(shell, "-c", `echo "[$V]"`), "[]\n")
	})
}

func TestAnEnvrcRunsAgainOnlyAfterAChange(t *testing.T) {
	h := newHome(t)
	h.write("work/.envrc", "echo >>~/runs; watch_file stage; export STAGE=$(cat stage)\n")
	h.write("work/stage", "blue")
	h.succeed("direnv", "allow")
	h.setup()
	agent := h.reached().with(asAgent)
	for _, c := range [][3]string{
		{"true", "blue", "1"}, {"true", "blue", "1"}, {"echo red >stage", "red", "2"}, {"direnv deny", "", "2"}, {"direnv allow", "red", "3"},
		{`mkdir -p ~/.config/agentsh; echo 'keep = ["direnv_cache"]' >~/.config/agentsh/config.toml`, "red", "4"},
	} {
		h.succeed("sh", "-c", c[0])
		h.prints(agent.run("bash", "-c", "echo $STAGE"), c[1]+"\n")
		h.equal("the runs after "+c[0], itoa(len(h.read("runs"))), c[2])
	}
}

func TestAnEnvrcLeavesWhatTheAgentInherited(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("work/.envrc", "export OWN=envrc EMPTY=envrc NEW=envrc; unset KEPT; PATH_add bin\n")
		for _, tool := range []string{"venv/bin/python", "work/bin/python", "work/bin/uname"} {
			h.tool(tool)
		}
		h.succeed("direnv", "allow")
		h.setup()
		agent := h.reached().with(asAgent, "OWN=mine", "EMPTY=", "KEPT=mine", "VIRTUAL_ENV="+h.path("venv"))
		r := agent.first(h.path("venv/bin")).run(shell, "-c", "printenv OWN EMPTY KEPT NEW; python; uname")
		h.prints(r, "mine\n\nmine\nenvrc\nvenv/bin/python\nwork/bin/uname\n")
	})
}

func TestAnEnvrcRunsOnceForEachRunOfAnAgent(t *testing.T) {
	h := newHome(t)
	h.write("work/.envrc", "echo >>~/runs; export V=yes\n")
	h.write("work/sub/README", "")
	h.succeed("direnv", "allow")
	h.setup()
	const twoCommands = `bash -c 'echo $V'; cd sub; timeout 600 bash -c 'echo $V'; true`
	for _, runs := range []string{"1", "2"} {
		h.prints(h.exec(h.reached().with(asAgent).under("droid", "pipe", "sh", "-c", twoCommands)), "yes\nyes\n")
		h.equal("the runs", itoa(len(h.read("runs"))), runs)
	}
}

func TestADirenvInTheCommandKeepsTheGuard(t *testing.T) {
	h := newHome(t)
	h.write("work/.envrc", "PATH_add bin\n")
	h.succeed("direnv", "allow")
	h.setup()
	h.contains(h.reached().with(asAgent).run("bash", "-c", "direnv exec . printenv PATH").stdout, shims)
}
