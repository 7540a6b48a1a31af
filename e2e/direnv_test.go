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
