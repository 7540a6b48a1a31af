//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// startsWithFiles are ways to start a command, each with a startup file that it runs.
var startsWithFiles = map[string][][2]string{
	"bash": {{"-lc", ".bash_profile"}, {"-lc", ".profile"}, {"-ic", ".bashrc"}},
	"zsh":  {{"-c", ".zshenv"}, {"-lc", ".zshenv"}, {"-lc", ".zprofile"}, {"-lc", ".zlogin"}},
}

func forEachStart(t *testing.T, test func(h *home, shell, flags, file string)) {
	for shell, starts := range startsWithFiles {
		for _, start := range starts {
			t.Run(start[0]+start[1], func(t *testing.T) {
				forEach(t, []string{shell}, func(h *home, shell string) { test(h, shell, start[0], start[1]) })
			})
		}
	}
}

func TestStartupFilesNeitherMoveACommandNorPrintIntoIt(t *testing.T) {
	forEachStart(t, func(h *home, shell, flags, file string) {
		h.write("motd", "from a file\n")
		h.write(file, "runs=x${runs-}\ntypeset kept=yes\necho hello $#\ncat ~/motd\ncd ~\n[ -z \"${LEAVE-}\" ] || return 0\n")
		h.setup()
		// An installer has added a line below the closing block.
		h.write(file, h.read(file)+"echo last; cd /\n")
		for _, leaves := range []string{"LEAVE=", "LEAVE=yes"} {
			agent := h.with(asAgent, leaves)
			r := agent.run(shell, flags, `(pwd); echo $runs $kept $1; exit 3`, "name", "word")
			h.equal("the outcome", fmt.Sprint(r.stdout, r.code), h.path("work")+"\nx yes word\n3")
			h.contains(r.stderr, "hello 1\n")
			h.contains(agent.run(shell, flags, ":").stderr, "hello 0\nfrom a file\n")
			h.lacks(agent.run("sh", "-c", `"$0" "$1" true 2>&1`, shell, flags).stdout, "hello")
		}
		h.contains(h.run(shell, flags, "pwd").stdout, "hello 0\nfrom a file\nlast\n/\n")
		h.configure(`keep = ["rc_cd", "rc_output"]`)
		h.contains(h.with(asAgent).run(shell, flags, "pwd").stdout, "hello 0\nfrom a file\nlast\n/\n")
	})
}

func TestStartupFilesDoAllElseAsBefore(t *testing.T) {
	// The first program lets go of its three streams and of no other, as ssh-agent does.
	for _, text := range []string{
		"echo starting >/dev/null; sh -c 'sleep 100 </dev/null >/dev/null 2>&1 & echo $! >~/pid'",
		"echo starting >/dev/null; (sh -c 'echo $$ >~/pid; exec sleep 100'; :) </dev/null >/dev/null 2>&1 & until [ -s ~/pid ]; do sleep 0.1; done",
		"date >/dev/null; exec >~/log",
		"date >/dev/null; trap 'echo bye' EXIT; greet() { echo hi; }; false",
	} {
		forEachStart(t, func(h *home, shell, flags, file string) {
			bothWays(h, func(h *home) { h.write(file, text+"\n") }, func(h *home) string {
				h.write("log", "")
				h.write("pid", "")
				// A background job's notice would have its pid.
				r := h.run("timeout", "20", "sh", "-c", `"$@" 2>/dev/null </dev/null | cat`, "sh", shell, flags, "echo result; source ~/again; cd /; pwd")
				if pid := strings.TrimSpace(h.read("pid")); pid != "" {
					h.run("kill", pid)
				}
				return fmt.Sprint(r.stdout, h.read("log"), r.code)
			}, "result\n/\n")
		})
	}
}

func TestACommandThatSourcesAStartupFileGetsItsOutputAndItsFolder(t *testing.T) {
	forEachStart(t, func(h *home, shell, flags, file string) {
		h.write(file, "echo hello\ncd ~\n")
		h.setup()
		h.equal("stdout", h.reached().with(asAgent).run(shell, flags, "source ~/"+file+"; pwd").stdout, "hello\n"+h.dir+"\n")
	})
}

func TestAnAgentsTerminalStaysInItsProject(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, "cd ~/tmp")
		h.setup()
		p := h.with(asAgent).open(shell)
		h.equal("the folder", p.ask("pwd"), h.path("work"))
		p.enter("source ~/" + rcFiles[shell])
		h.equal("the folder after sourcing the file", p.ask("pwd"), h.path("tmp"))
		h.equal("a person's", h.open(shell).ask("pwd"), h.path("tmp"))
		h.equal("that of one opened in HOME", h.with(asAgent).open("sh", "-c", `cd; exec "$0"`, shell).ask("pwd"), h.path("tmp"))
	})
}

// snapshot records a shell as Claude Code does, and returns a way to run a command after that.
func (h *home) snapshot(shell string) func(command string) result {
	list := map[string]string{"zsh": "typeset +f", "bash": "compgen -A function"}[shell]
	take := `SNAPSHOT_FILE=~/snapshot; source ~/` + rcFiles[shell] + `; for f in $(` + list + ` | grep -v '^_[^_]'); do typeset -f $f; done >$SNAPSHOT_FILE
echo "export PATH=/usr/bin:/bin" >>$SNAPSHOT_FILE`
	claude := h.reached().with("CLAUDECODE=1")
	h.prints(h.exec(claude.with("AI_AGENT=claude-code_2_harness").under("claude", "pipe", shell, "-c", "-l", take)), "")
	return func(command string) result {
		return claude.run(shell, "-c", `source ~/snapshot && eval '`+command+`'`)
	}
}

func TestASnapshotGetsOnlyTheVariablesThatNameAProgram(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.tool("work/run")
		h.rc(shell, `picker=uname; _inner=/bin/sh; given=cat; dir=test; here=./run; list=(cat hidden1)`,
			`word=hidden2; export exported=hidden3; db_pw=sleep; line='cat hidden4'`,
			`_helper() { echo $_inner; }`,
			`show() { _helper; echo "$picker $given $dir" "<$here${list[*]}$word$exported$db_pw$line>"; }`)
		h.setup()
		replay := h.with("given=inherited").snapshot(shell)
		h.prints(replay("show; env | grep ^pick || true"), "/bin/sh\nuname inherited test <>\n")
		h.prints(replay(`picker+=x; echo "$picker ./$dir"`), "x ./\n")
		h.lacks(h.read("snapshot"), "hidden", "sleep")
	})
}

func TestASnapshotHoldsFewFunctionsOfOurs(t *testing.T) {
	ours := func(h *home) string { return h.succeed("grep", "-c", "^_*agentsh.* ()", h.path("snapshot")) }
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, `touch() { echo mine; }; echo read >>~/reads`)
		h.setup()
		replay := h.snapshot(shell)
		h.equal("their number", ours(h), "1\n")
		h.prints(replay("source ~/"+rcFiles[shell]+"; agentsh off; echo $AGENT_DETECTED"), "false\n")
		h.configure("[guard]\ndeny = ['deploy prod']")
		h.rc(shell, `deploy() { echo "deployed $1"; }`)
		h.setup()
		r := h.snapshot(shell)("deploy test; deploy prod")
		h.equal("the outcome under a rule", fmt.Sprint(r.stdout, r.code), "deployed test\n77")
		h.equal("their number under a rule", ours(h), "6\n")
	})
}
