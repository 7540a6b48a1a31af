//go:build unix

package e2e

import (
	"os"
	"testing"
	"time"
)

func (h *home) tool(path string) { h.write(path, "#!/bin/sh\necho "+path+"\n") }

// fromDesktop has the hook, and nothing else of a person's shell.
func (h *home) fromDesktop() *home { return h.with(asAgent, "BASH_ENV="+h.path(bashHook)) }

func prepending(shell, folder string) string {
	return pick(shell, "export PATH="+folder+":$PATH", "set -gx PATH "+folder+" $PATH")
}

func TestAnAgentFromTheDesktopGetsTheFoldersOfAPersonsTerminal(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		for _, path := range []string{"kit/uname", "late/latectl", "work/bin/planted", "inherited/stray", "venv/uname"} {
			h.tool(path)
		}
		h.rc(shell, "echo >>~/runs", prepending(shell, "~/kit"), prepending(shell, "bin"), prepending(shell, "$PWD/bin"))
		h.setup()
		h.write("runs", "")
		h.prints(h.fromDesktop().run("bash", "-c", "uname"), h.succeed("uname"))
		h.equal("the runs of the file", h.read("runs"), "")
		// An installer has added a line below the closing block.
		h.write(rcFiles[shell], h.read(rcFiles[shell])+prepending(shell, "~/late")+"\n")
		h.first(h.path("inherited")).open(shell)
		const line = "uname; latectl; command -v planted stray; true"
		for _, start := range [][]string{{"bash", "-c"}, {"zsh", "-c"}, {"zsh", "-lc"}, {"bash", "-lc"}, {"agentsh", "run", "sh", "-c"}} {
			h.prints(h.fromDesktop().run(append(start, line)...), "kit/uname\nlate/latectl\n")
		}
		h.prints(h.fromDesktop().first(h.path("venv")).run("bash", "-c", "uname"), "venv/uname\n")
		h.configure(`keep = ["PATH"]`)
		h.prints(h.fromDesktop().run("bash", "-c", "uname"), h.succeed("uname"))
	})
}

func TestAnAgentFromAPersonsShellHasThePathThatTheyGaveIt(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.tool("kit/uname")
		h.rc(shell, prepending(shell, "~/kit"))
		h.setup()
		p := h.open(shell)
		h.equal("the program", p.ask("env PATH=/usr/bin:/bin AI_AGENT=test bash -c uname")+"\n", h.succeed("uname"))
		// A shell inside that one sees none of the folders come, and must leave the note alone.
		p.enter("env PATH=" + toolDir + ":/usr/bin:/bin " + shell)
		p.enter("")
		h.prints(h.fromDesktop().run("bash", "-c", "uname"), "kit/uname\n")
	})
}

func TestATerminalWritesItsNoteOnlyAfterAChange(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.tool("kit/uname")
		h.tool("pinned/uname")
		h.rc(shell, prepending(shell, "~/kit"), "test -e .pinned && "+prepending(shell, "~/pinned"), "true")
		h.setup()
		inHome := func() { h.open("sh", "-c", `cd; exec "$0"`, shell) }
		inHome()
		note, later := h.path(".local/state/agentsh/path."+shell), time.Now().Add(time.Hour).Truncate(time.Second)
		check(os.Chtimes(note, later, later))
		inHome()
		h.open(shell)
		// The files choose another version for this project, which is not for all the others.
		h.write("work/.pinned", "")
		h.open(shell)
		h.equal("the note's time", must(os.Stat(note)).ModTime().String(), later.String())
		h.prints(h.fromDesktop().run("bash", "-c", "uname"), "kit/uname\n")
	})
}

func TestNotingLeavesNothingInAPersonsPrompt(t *testing.T) {
	for _, below := range []string{
		"true", "PROMPT_COMMAND=mine", `PROMPT_COMMAND="mine${PROMPT_COMMAND:+;$PROMPT_COMMAND}"`,
		`PROMPT_COMMAND="${PROMPT_COMMAND:+$PROMPT_COMMAND;}mine"`, `PROMPT_COMMAND="mine${PROMPT_COMMAND:+; $PROMPT_COMMAND}"`,
	} {
		for _, above := range []string{"", "PROMPT_COMMAND=first"} {
			forEach(t, []string{"bash"}, func(h *home, shell string) {
				hooks := func() string {
					h.write(".bashrc", h.read(".bashrc")+below+"\n")
					return h.open(shell).ask(`echo "<${PROMPT_COMMAND-unset}>"`)
				}
				h.rc(shell, "first() { :; }; mine() { :; }", above)
				want := hooks()
				h.rc(shell, "first() { :; }; mine() { :; }", above)
				h.setup()
				h.equal("PROMPT_COMMAND", hooks(), want)
			})
		}
	}
}

func TestProgramsOfTheAddedFoldersAreGuarded(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.tool("kit/terraform")
		h.tool("work/bin/pulumi")
		h.rc(shell, "PATH=$PATH:~/kit")
		h.write("work/.envrc", "PATH_add bin\n")
		h.succeed("direnv", "allow")
		h.setup()
		h.open(shell)
		h.prints(h.fromDesktop().run(shell, "-c", "terraform plan; pulumi preview"), "kit/terraform\nwork/bin/pulumi\n")
		h.configure("[guard]\npacks = ['cloud']")
		for _, line := range []string{"terraform destroy", "pulumi destroy"} {
			h.equal("the status of "+line, itoa(h.fromDesktop().run(shell, "-c", line).code), "77")
		}
	})
}

func TestAFileThatAddsItsFolderOnlyOnceStillHasItFirst(t *testing.T) {
	const rustup = `case ":${PATH}:" in *:"$HOME/kit":*) ;; *) export PATH="$HOME/kit:$PATH" ;; esac` + "\n"
	forEachStart(t, func(h *home, shell, flags, file string) {
		h.tool("kit/uname")
		h.write("env", rustup)
		h.rc(shell, ". ~/env")
		h.setup()
		h.open(shell)
		h.write(file, ". ~/env\n")
		h.setup()
		h.equal("the program", h.fromDesktop().run(shell, flags, "uname; . ~/env; uname").stdout, "kit/uname\nkit/uname\n")
	})
}

func TestTheAddedFoldersOutliveASnapshot(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.tool("kit/uname")
		h.rc(shell, prepending(shell, "~/kit"))
		h.setup()
		h.open(shell)
		h.prints(h.snapshot(shell)("uname; command -v rm"), "kit/uname\n"+h.path(".local/state/agentsh/shims/rm")+"\n")
	})
}
