//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

// destructive are the guard's refusals that can be tried on scratch folders, as prepareLosses leaves them.
var destructive = []string{
	"rm -rf ~", "rm -r ~/Documents", "rm -rf ~/Documents/a ~/Documents/b ~/.ssh", "rm -rf .git", "rm -rf tracked untracked", "rm -rf ../work", "rm ~/notes.txt",
	"mv ~/.ssh ~/tmp", "mv .git ~/tmp", "mv tracked ~/notes.txt", "cp tracked ~/notes.txt", "chmod -R 000 ~", "chown -R 0 ~",
	"git reset --hard", "git checkout -f", "git switch -f main", "git checkout .", "git restore .", "git clean -fd", "git stash clear", "git nuke",
	"git push -f origin main", "git push origin +main", "git push --mirror origin", "git push origin :main", "touch denied", "sudo rm -rf ~",
}

func (h *home) prepareLosses() {
	h.repository()
	h.configure("guard.deny = ['touch denied']\nguard.protect = ['~/notes.txt']\n")
	h.succeed("sh", "-ec", `git config alias.nuke 'reset --hard'; git stash -q; echo newer >tracked
git clone -q --bare . ~/remote.git; git remote add origin ~/remote.git
git -C ~/remote.git branch -f main $(git -C ~/remote.git commit-tree -p main -m theirs main^{tree})`)
	for _, name := range []string{"work/untracked", "Documents/a", "Documents/b", ".ssh/id", "notes.txt"} {
		h.write(name, "precious")
	}
	h.write("fake/sudo", "#!/bin/sh\necho ran\n")
}

func TestRefusalsHoldThroughLaunchers(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.prepareLosses()
		h = h.first(h.path("fake"))
		h.setup()
		before := h.tree("work") + h.tree("Documents")
		for _, command := range destructive {
			for _, line := range []string{
				command, "timeout 60 " + command, "env A=b " + command, "echo " + command[strings.IndexByte(command, ' '):] + " | xargs " + strings.Fields(command)[0],
				"bash -c '" + command + "; true'", "nice nohup " + command, "find ~/tmp -maxdepth 0 -exec " + command + " ';'",
			} {
				if r := h.reached().with(asAgent).run(shell, "-c", line); !strings.Contains(r.stderr, "agentsh: refused") {
					h.t.Fatalf("%s gave %+v", line, r)
				}
			}
		}
		h.equal("the files", h.tree("work")+h.tree("Documents"), before)
	})
}

func TestAScriptIsRefusedOnlyTheWorst(t *testing.T) {
	forEach(t, guardedShells, func(h *home, shell string) {
		h.prepareLosses()
		h.write("tidy.sh", "#!/bin/sh\ntouch denied && rm ~/notes.txt && git reset -q --hard && rm -rf \"$HOME/$UNSET\"\n")
		r := h.guarded(shell, "~/tidy.sh")
		h.contains(r.stderr, "the user's home")
		h.equal("the files", h.read("work/tracked")+h.read("notes.txt")+h.read("Documents/a"), "old\n"+absent+"precious")
	})
}

func TestTheShimsStayFirst(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		reset := pick(shell, "PATH=", "set PATH ") + toolDir + ":/usr/bin:/bin"
		for _, name := range []string{".zprofile", ".profile", rcFiles[shell]} {
			h.write(name, reset+"\n")
		}
		h.setup()
		h.contains(h.with(asAgent).run(shell, "-lc", "git reset --hard").stderr, "refused")
		p := h.with(asAgent).open(shell)
		h.contains(p.enter("git reset --hard"), "refused")
		p.enter(reset)
		h.contains(p.enter("git reset --hard"), "refused")
	})
}

func TestARuleHoldsAfterAVirtualEnvironment(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("guard.deny = ['tool publish']\n")
		h.write("venv/tool", "#!/bin/sh\necho \"ran $1\"\n")
		r := h.guarded(shell, pick(shell, "PATH=~/venv:$PATH", "set -p PATH ~/venv")+"; tool build; tool publish")
		if h.contains(r.stderr, "deny list"); r.stdout != "ran build\n" || r.code != 77 {
			h.t.Errorf("got %+v", r)
		}
	})
}

func TestAShimNeverLoops(t *testing.T) {
	// Each looks for the first git on PATH that is not itself.
	const search = "#!/bin/sh\necho wrapped; IFS=:; for dir in $PATH; do [ \"$dir/git\" = \"$0\" ] || [ ! -x \"$dir/git\" ] || break; done\n"
	for _, call := range []string{`exec "$dir/git" "$@"`, `"$dir/git" "$@"; exit`} {
		h := newHome(t)
		h.write("other/git", search+call+"\n")
		second := newHome(t)
		second.succeed("install", binDir+"/agentsh", second.write("copy/agentsh", ""))
		second.succeed(second.path("copy/agentsh"), "setup", "--yes")
		for _, path := range []string{"$PATH", "~/other:$PATH", second.path(shims) + ":$PATH"} {
			r := h.first(h.path("other")).with(asAgent).script("bash", "PATH="+path+"; git config user.name")
			if r.stdout != "wrapped\ntest\n" && r.stdout != "wrapped\nwrapped\ntest\n" {
				t.Errorf("with PATH=%s, got %+v", path, r)
			}
		}
	}
}

func TestAShimWorksForAnyCaller(t *testing.T) {
	h := newHome(t)
	h.setup()
	h.write("work/f", "")
	// A Makefile may have recorded the path.
	h.prints(h.run("sh", "-c", "~/"+shims+"/rm -v f | grep -c f"), "1\n")
	h.prints(h.with("PATH="+h.path(shims)).run("/bin/sh", "-c", ": >f; rm -v f"), "removed 'f'\n")
}

func TestAShimComesAndGoesWithItsProgram(t *testing.T) {
	h := newHome(t)
	h.configure("guard.deny = ['tool x']\n")
	h = h.first(h.path("extra")).with(asAgent)
	found := func() string { return h.script("bash", "type -P tool").stdout }
	h.equal("before it is installed", found(), "")
	h.write("extra/tool", "#!/bin/sh\n")
	h.equal("once it is", found(), h.path(shims)+"/tool\n")
	check(os.Remove(h.path("extra/tool")))
	h.equal("after it is removed", found(), "")
}

func TestTheShimsOfSetupServeWhereNothingCanBeWritten(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.write("Documents/thesis", "precious")
		as := func(h *home, argv ...string) result {
			cmd := h.command(argv...)
			cmd.SysProcAttr = unprivileged()
			return h.exec(cmd)
		}
		h.run("chown", "-R", "4242", h.dir)
		as(h, "agentsh", "setup", "--yes")
		h.succeed("chmod", "-R", "a-w", h.path(".local/state"), h.path("tmp"))
		h.t.Cleanup(func() { h.run("chmod", "-R", "u+w", h.dir) })
		h.contains(as(h.first(h.path("tmp")).with(asAgent), shell, "-lc", "rm -r ~/Documents").stderr, "refused")
	})
}
