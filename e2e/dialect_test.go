//go:build unix

package e2e

import (
	"fmt"
	"testing"
)

// linesWithBashNames use status and path as a bash script would.
var linesWithBashNames = []string{
	`false; status=$?; echo "ended with $status"`,
	`path=a.txt; cat "$path"; ls ${path%.txt}.*`,
	`for path in *.txt; do wc -l $path; done`,
	`ls *.txt | while read -r path; do cat $path; done`,
	`echo 'M a.txt' | { read -r status path; echo $status; cat $path; }`,
	`show() { local path=$1 status=0; cat $path || status=$?; echo $status; }; show a.txt`,
	`eval 'status=2; path="it'\'\''s"'; echo "$status $path"; printenv PATH | grep -c /bin`,
}

func TestZshLendsStatusAndPathToACommand(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.write("work/a.txt", "text\n")
	h.write(".zshenv", "echo read >>~/reads\n")
	h.setup()
	h.write("reads", "")
	lines := append([]string{
		`path=a.txt; trap 'echo $path' EXIT; echo "$0 $1"; exit 3`,
		`echo "<${status-unset}>"; status=1; false`,
	}, linesWithBashNames...)
	for _, line := range lines {
		want := h.run("bash", "-c", line, "name", "word")
		h.equal(line, fmt.Sprint(h.with(asAgent).run("zsh", "-c", line, "name", "word")), fmt.Sprint(want))
	}
	h.equal("the reads of .zshenv", itoa(len(h.read("reads"))/len("read\n")), itoa(len(lines)))
	h.with(asAgent).succeed("zsh", "-c", "path=a.txt; touch new")
	h.contains(h.succeed("agentsh", "log"), "touch")
	h.configure(`keep = ["status"]`)
	h.contains(h.with(asAgent).run("zsh", "-c", "status=1").stderr, "read-only variable")
}

func TestZshsOwnUsesOfStatusAndPathStay(t *testing.T) {
	lines := []string{
		`false; echo $status`,
		`path=(/first $path); path+=/last; echo $path[1] $path[-1] ${PATH%%:*}`,
		`list='a b'; status=1; for word in $list; do echo "<$word>"; done; a=(x y); echo $a[1]`,
	}
	forEach(t, []string{"zsh"}, func(h *home, shell string) {
		bothWays(h, func(*home) {}, func(h *home) (out string) {
			p := h.open(shell)
			for _, line := range lines[:2] {
				out += h.run(shell, "-c", line).stdout + p.ask("{ "+line+"; }") + "\n"
			}
			return out
		}, "1\n1\n/first /last /first\n")
		h.setup()
		h.prints(h.with(asAgent).run(shell, "-c", lines[2]), "<a b>\nx\n")
	})
}

func TestZshLendsStatusAndPathToTypedLines(t *testing.T) {
	forEach(t, []string{"zsh"}, func(h *home, shell string) {
		h.write("work/a.txt", "text\n")
		h.setup()
		p := h.with(asAgent).open(shell)
		for _, line := range linesWithBashNames {
			h.equal(line, p.ask("{ "+line+"; }")+"\n", h.succeed("bash", "-c", line))
		}
		// A hook that comes after agentsh's must not make the line run twice.
		p.enter("late() { :; }; preexec_functions+=(late)")
		p.enter("tell() { echo $path; }")
		p.enter("path=a.txt; echo ran >>~/runs; (exit 3)\necho $? >~/code")
		h.equal("the runs and the status", h.read("runs")+h.read("code"), "ran\n3\n")
		h.equal("the value on a later line", p.ask("cat $path"), "text")
		h.equal("the value in the agent's function", p.ask("tell"), "a.txt")
		h.equal("zsh's own", p.ask("{ path=(/first $path); echo ${PATH%%:*}; }"), "/first")
		p.enter("status=1; agentsh off")
		h.equal("a person's", p.ask("echo $path[1]"), "/first")
	})
}

func TestATypedSetEStopsItsLineAndNotTheShell(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.write("work/strict.sh", "set -e\nsh -c 'exit 4'\necho went on >>~/said\n")
		h.setup()
		p := h.with(asAgent).open(shell)
		p.enter("kept=yes; fails() { sh -c 'exit 4'; echo went on >>~/said; }")
		for _, line := range []string{
			"set -e; sh -c 'exit 4'",
			"set -euo pipefail; sh -c 'exit 4' | cat",
			"set -o errexit; for i in 1 2; do fails; done",
			"set -e; eval fails",
			"source ./strict.sh",
			"set -e; false || true; if false; then :; fi; ! true; sh -c 'exit 4'",
		} {
			h.write("said", "")
			p.enter(line + "; echo went on >>~/said\necho $? $kept >>~/said")
			if said := h.read("said"); said != "4 yes\n" && said != "1 yes\n" {
				h.t.Errorf("after %q: %q", line, said)
			}
		}
		h.equal("a line without it", p.ask("false; echo on"), "on")
		h.equal("a line that does not fail", p.ask(`set -e; echo a >/dev/null; echo "$_"`), "a")
		p.enter("trap 'echo own >~/said' " + map[string]string{"bash": "ERR", "zsh": "USR1"}[shell])
		p.enter("set -e; true")
		h.contains(p.ask("trap"), "echo own")
	})
}

func TestAKeptSetEEndsTheShell(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.configure(`keep = ["errexit"]`)
		h.setup()
		p := h.with(asAgent).open(shell)
		p.Type("set -e; sh -c 'exit 4'\n")
		h.equal("the status", itoa(must(p.Wait(patience))), "4")
	})
}
