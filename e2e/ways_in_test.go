//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestEveryWayInIsKept(t *testing.T) {
	const reorder = "PATH=/usr/bin:/bin:$PATH\n"
	forEach(t, bourneShells, func(h *home, shell string) {
		h.repository()
		h.write(".profile", reorder)
		h.write(".zprofile", reorder)
		h.write("work/.git/hooks/post-commit", "#!/bin/sh\ngit clean -qfd lost\n")
		h.write("snapshot", "find() { /usr/bin/find \"$@\"; }\nexport PATH='"+h.path(shims)+":"+binDir+":/usr/bin:/bin'\n")
		h.setup()
		for _, line := range []string{
			"bash -lc 'rm -r lost'", "zsh -lc 'rm -r lost; true'", "sh -lc 'rm -r lost'", "agentsh off; rm -r lost",
			"git commit -qm hook --allow-empty", "git -c alias.tidy='!git clean -qfdx -e tracked lost' tidy",
			"mkdir -p ~/tmp/box; TMPDIR=~/tmp/box rm -r lost", "source ~/snapshot && find lost -name f -delete",
		} {
			h.write("work/lost/f", line)
			agent := h.reached().with("CLAUDECODE=1")
			if strings.Contains(line, "alias.tidy") {
				h.write("work/.git/info/exclude", "lost\n")
			}
			if r := agent.run(shell, "-c", line); h.read("work/lost/f") != absent {
				h.t.Errorf("%s deleted nothing: %+v", line, r)
			}
			h.succeed("agentsh", "undo")
			h.equal("the file after "+line, h.read("work/lost/f"), line)
		}
	})
}

func TestTheLogFoldsWhatScriptsDeleted(t *testing.T) {
	h := newHome(t)
	h.write("work/notes", "mine")
	h.write("work/suite", "#!/bin/sh\nfor n in 1 2 3; do mkdir t$n; echo $n >t$n/f; rm -rf t$n; done\n")
	h.prints(h.typed("rm notes; ./suite"), "")
	log := h.succeed("agentsh", "log")
	h.contains(log, "notes", "3 by scripts")
	h.lacks(log, "t1")
	h.contains(h.succeed("agentsh", "log", "--scripts"), "t1")
	h.contains(h.succeed("agentsh", "undo"), "notes", "Scripts have deleted more")
	h.equal("the files", h.read("work/notes")+h.read("work/t3/f"), "mine"+absent)
}
