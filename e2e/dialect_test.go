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

func TestZshLendsNothingAtAPrompt(t *testing.T) {
	forEach(t, []string{"zsh"}, func(h *home, shell string) {
		bothWays(h, func(h *home) { h.rc(shell, "") }, func(h *home) string {
			p := h.open(shell)
			p.enter("for status in ok; do :; done")
			p.enter("sleep 100 & for i in 1; do git status 2>/dev/null; done; kill %1; echo killed $? >~/said")
			return h.read("said")
		}, "killed 0")
	})
}

func TestATypedSetEOrSetUMeansWhatItSays(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.write("work/src/app.txt", "precious")
		h.setup()
		p := h.with(asAgent).open(shell)
		p.enter("set -u")
		p.enter("rm -rf ./$OUT/src")
		p.enter("set -eo pipefail")
		// None of these ends a bare shell, and neither may what agentsh runs around them.
		for _, line := range []string{"! true", "false && true", "cd src", "cd ..", "PATH=/nowhere:$PATH", "cat", "git --version"} {
			p.enter(line)
		}
		p.Type("cd biuld\nrm -rf src\n")
		h.equal("the status", itoa(must(p.Wait(patience))), "1")
		h.equal("the file", h.read("work/src/app.txt"), "precious")
	})
}
