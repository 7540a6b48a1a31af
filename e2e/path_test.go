//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func (h *home) tool(path string) { h.write(path, "#!/bin/sh\necho "+path+"\n") }

// fromDesktop has the hook, and nothing else of a person's shell.
func (h *home) fromDesktop() *home { return h.with(asAgent, "BASH_ENV="+h.path(bashHook)) }

func prepending(shell, folder string) string {
	return pick(shell, "export PATH="+folder+":$PATH", "set -gx PATH "+folder+" $PATH")
}

// install adds a line below the closing block, as installers do. Old bash needs setup to move that block.
func (h *home) install(shell, folder string) {
	h.write(rcFiles[shell], h.read(rcFiles[shell])+prepending(shell, folder)+"\n")
	if shell == "bash" && h.bashIsOld() {
		h.setup()
	}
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
		h.install(shell, "~/late")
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
		p.startInner("env PATH="+toolDir+":/usr/bin:/bin "+shell, shell)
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
	const hooks = `{ declare -p PROMPT_COMMAND; printenv PROMPT_COMMAND; compgen -A function __agentsh; cat ~/runs; }`
	for _, below := range []string{
		"true", "PROMPT_COMMAND=mine", `PROMPT_COMMAND="mine${PROMPT_COMMAND:+;$PROMPT_COMMAND}"`,
		`PROMPT_COMMAND="${PROMPT_COMMAND:+$PROMPT_COMMAND; }mine"`, `export PROMPT_COMMAND="mine; $PROMPT_COMMAND"`,
		`PROMPT_COMMAND+=(mine mine)`, "readonly PROMPT_COMMAND=mine", "set -u",
		`printenv PROMPT_COMMAND >>~/runs`,
	} {
		for _, above := range []string{"", "PROMPT_COMMAND=first", "export PROMPT_COMMAND=first"} {
			forEach(t, []string{"bash"}, func(h *home, shell string) {
				observe := func() string {
					h.write("runs", "")
					h.write(".bashrc", h.read(".bashrc")+below+"\n")
					p := h.open(shell)
					h.lacks(p.Output(), "__agentsh", "syntax error", "unbound")
					return p.ask(hooks)
				}
				h.rc(shell, "first() { echo first $? >>~/runs; }; mine() { echo mine >>~/runs; }", above)
				want := observe()
				h.write(".bashrc", strings.TrimSuffix(h.read(".bashrc"), below+"\n"))
				h.setup()
				h.equal("the prompt's hooks after `"+above+"` and `"+below+"`", observe(), want)
			})
		}
	}
}

func TestALineThatJoinsThePromptsHooksLeavesThemWorking(t *testing.T) {
	forEach(t, []string{"bash"}, func(h *home, shell string) {
		h.rc(shell, "first() { arguments=$#; }", "PROMPT_COMMAND=first")
		h.setup()
		h.write(".bashrc", h.read(".bashrc")+`PROMPT_COMMAND="true; ${PROMPT_COMMAND[*]}"`+"\n")
		h.equal("the number of the hook's arguments", h.open(shell).ask("echo $arguments"), "0")
	})
}

func TestAFileThatReplacesThePromptsHooksIsStillNoted(t *testing.T) {
	replacing := map[string]string{"bash": "unset PROMPT_COMMAND", "zsh": "precmd_functions=()"}
	forEach(t, bourneShells, func(h *home, shell string) {
		h.tool("kit/uname")
		h.rc(shell, prepending(shell, "~/kit"))
		h.setup()
		h.write(rcFiles[shell], h.read(rcFiles[shell])+replacing[shell]+"\n")
		h.equal("the exports", h.open(shell).ask("env | grep -E '^AGENTSH_(RC_DONE|PATH_BEFORE)'"), "AGENTSH_RC_DONE=1")
		h.prints(h.fromDesktop().run("bash", "-c", "uname"), "kit/uname\n")
	})
}

func TestAFileThatBecomesAnotherProgramIsStillNoted(t *testing.T) {
	for _, ending := range []string{"exec fish", `[ -n "$TMUX" ] || exec tmux`} {
		forEach(t, bourneShells, func(h *home, shell string) {
			h = h.with("SHELL=" + filepath.Join(toolDir, shell))
			h.t.Cleanup(func() { h.run("tmux", "kill-server") })
			h.tool("kit/uname")
			// As rustup's line does, this adds nothing for the second shell to see.
			h.rc(shell, `case $PATH in *kit*) ;; *) PATH=~/kit:$PATH ;; esac`, ending)
			h.write(".profile", ". ~/.bashrc\n")
			h.rc("fish", "")
			h.setup()
			h.start(h.command(shell))
			h.eventually("an agent has the folder after `"+ending+"`", func() bool {
				return h.fromDesktop().run("bash", "-c", "uname").stdout == "kit/uname\n"
			})
		})
	}
}

func TestAShellThatIsRestartedAfterAnInstallerAddsToTheNote(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		for _, path := range []string{"kit/uname", "new/newctl", "by-hand/uname"} {
			h.tool(path)
		}
		h.rc(shell, prepending(shell, "~/kit"))
		h.setup()
		p := h.open(shell)
		earlier := time.Now().Add(-time.Hour)
		check(os.Chtimes(h.path(".local/state/agentsh/path."+shell), earlier, earlier))
		h.install(shell, "~/new")
		p.enter(prepending(shell, "~/by-hand"))
		// fish 4 would take a line that is typed ahead with it.
		p.Type("exec " + shell + "\n")
		h.eventually("an agent has the new folder", func() bool { return h.fromDesktop().run("bash", "-c", "newctl").code == 0 })
		h.prints(h.fromDesktop().run("bash", "-c", "uname; newctl"), "kit/uname\nnew/newctl\n")
	})
}

func TestAProjectsOwnToolsStayOutOfTheNote(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		const pinned = ".local/share/mise/installs/node/18/bin"
		for _, path := range []string{"kit/uname", "work/.venv/bin/uname", pinned + "/uname"} {
			h.tool(path)
		}
		h.write("work/mise.toml", "")
		h.write("work/src/main.py", "")
		h.repository()
		h.rc(shell, prepending(shell, "~/kit"), prepending(shell, "~/work/.venv/bin"), prepending(shell, "~/"+pinned))
		h.setup()
		h.open("sh", "-c", `cd src; exec "$0"`, shell)
		h.prints(h.fromDesktop().run("bash", "-c", "uname"), "kit/uname\n")
	})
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
