//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

// launched runs argv under a harness that agentsh does not know, through `agentsh run`.
func (h *home) launched(capture string, argv ...string) result {
	cmd := h.under("novel", capture, argv...)
	cmd.Path, cmd.Args = binDir+"/agentsh", append([]string{"agentsh", "run", "--"}, cmd.Args...)
	return h.exec(cmd)
}

func TestRunReachesWhateverTheAgentStarts(t *testing.T) {
	h := newHome(t).with("AGENT_DETECTED=false", "EDITOR=vi")
	h.repository()
	h.write("piped", "git reset --hard\n")
	h.write("Makefile", "SHELL := bash\nall:\n\t@git reset -q --hard; true\n")
	for _, argv := range [][]string{
		{"git", "reset", "--hard"}, {"sh", "-c", "git reset --hard; exit"}, {"bash", "-c", "git reset --hard; exit"}, {"sh", "-c", "exec bash <~/piped"},
	} {
		if r := h.launched("pipe", argv...); r.code != 77 {
			t.Errorf("%q gave %+v", argv, r)
		}
	}
	h.prints(h.launched("pipe", "sh", "-c", "echo $AGENT_DETECTED $AI_AGENT; agentsh detect; seq 2 | $PAGER; rm tracked; agentsh undo >/dev/null; cat tracked"), "true novel\nnovel\n1\n2\nnew\n")
	h.contains(h.launched("pipe", "sh", "-c", "git commit -a").stderr, "-m or -F")
	h.prints(h.launched("pipe", "sh", "-c", "make -f ~/Makefile; cat tracked"), "old\n")
}

func TestRunBecomesTheProgram(t *testing.T) {
	h := newHome(t)
	h.prints(h.run("sh", "-c", `echo $$ >~/pid; exec agentsh run --shell bash sh -c 'test $$ = $(cat ~/pid) && echo $SHELL "$@"' sh --json -n`), toolDir+"/bash --json -n\n")
	h.equal("the exit code", itoa(h.run("agentsh", "run", "sh", "-c", "exit 9").code), "9")
	if r := h.run("agentsh", "run", "nosuch"); r != (result{"", "agentsh: nosuch: command not found\n", 127}) {
		t.Errorf("got %+v", r)
	}
	h.write("fake/crush", "#!/bin/sh\necho $AGENTSH_AGENT\n")
	h = h.first(h.path("fake"))
	h.prints(h.run("agentsh", "run", "crush"), "crush\n")
	h.contains(h.run("agentsh", "doctor").stdout, "alias crush='agentsh run crush'")
	h.contains(h.succeed("agentsh", "agents", "--json"), `"id":"crush","label":"Crush","source":"built-in","reach":"run"`)
}

func TestThePersonsEditorAndPagerOpenUnderRun(t *testing.T) {
	h := newHome(t)
	h.write("mine", "#!/bin/sh\necho \"opened $1 for $AGENT_DETECTED\"\n")
	h = h.with("EDITOR=~/mine editor", "PAGER=~/mine pager")
	for line, want := range map[string]string{"$EDITOR f": "opened editor for false\n", "echo | $PAGER": "opened pager for false\n"} {
		cmd := h.under("novel", "own", "sh", "-c", line)
		cmd.Path, cmd.Args = binDir+"/agentsh", append([]string{"agentsh", "run"}, cmd.Args...)
		screen, _ := h.onTerminal(cmd)
		h.equal("the screen", screen, want)
		h.lacks(h.launched("pty", "sh", "-c", line).stdout, "opened")
	}
}

func TestAnInteractiveShIsReachedThroughENV(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.repository()
		h.setup()
		h.equal("ENV, which Makefiles use too, for one who does not need it", h.open(shell).ask("printenv ENV"), "")
		h.write(".config/zed/settings.json", "{}")
		h.setup()
		h.equal("an ENV that is no path", h.with("ENV=production").open(shell).ask("printenv ENV"), "production")
		h.write("shrc", "alias rm='rm -i'; MINE=kept\n")
		check(os.Mkdir(h.path("as"), 0o755))
		check(os.Symlink(toolDir+"/bash", h.path("as/sh")))
		p := h.with("ENV=$HOME/shrc").open(shell)
		for _, sh := range []string{"dash", "~/as/sh"} {
			h.write("work/f", "")
			zed := "env TERM_PROGRAM=zed GIT_PAGER=cat PAGER= " + sh + " -i -c "
			h.equal("what Zed's command sees", p.ask(zed+`'rm f; cat; git reset --hard 2>/dev/null; echo $? $AGENTSH_AGENT $MINE $ENV; ls'`), "77 zed kept $HOME/shrc\ntracked")
			h.equal("what a person's sees", p.ask(sh+` -i -c 'echo $AGENT_DETECTED $MINE'`), "false kept")
		}
	})
}

func TestTheHookKnowsBetterThanAnInheritedFalse(t *testing.T) {
	h := newHome(t).reached().with("AGENT_DETECTED=false")
	h.repository()
	h.write("script", "echo $AGENT_DETECTED\n")
	h.write("piped", "echo $AGENT_DETECTED; git reset --hard 2>/dev/null; echo $?\n")
	h.prints(h.with("GEMINI_CLI=1").run("bash", h.path("script")), "true\n")
	h.prints(h.run("bash", h.path("script")), "false\n")
	h.prints(h.exec(h.under("gptme", "pipe", "sh", "-c", "exec bash <~/piped")), "true\n77\n")
	h.prints(h.exec(h.under("aider", "pipe", "dash", "-c", "bash -c '. ~/piped'; exit")), "true\n77\n")
	h.prints(h.exec(h.under("droid", "pipe", "bash", "-c", `bash -c '. ~/piped; echo $(($$ - AGENTSH_SHELL_PID))'; exit`, "factory-execute-supervisor")), "true\n77\n0\n")
}

// The hooks are made to look for /proc where there is none, as on macOS.
func TestWithoutProcTheHookAsksTheBinary(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		blind := func() *home {
			_ = os.Remove(h.path(compiledHook))
			for _, shell := range allShells {
				hook := ".local/state/agentsh/hook." + shell
				h.write(hook, strings.ReplaceAll(h.read(hook), "/proc/", "/no-proc/"))
			}
			return h.with("BASH_ENV=" + h.path(bashHook))
		}
		h.setup()
		h.prints(h.exec(blind().under("continue-stand-in", "pipe", shell, "-c", `echo "[$AGENTSH_AGENT]"`)), "[]\n")
		h.prints(h.exec(blind().under("goose", "pipe", shell, "-c", "echo $AGENTSH_AGENT")), "goose\n")
		if shell != "fish" {
			h.spy()
			h.equal("a command of a person's shell", blind().open(shell).ask(shell+" -c 'echo no process'"), "no process")
			h.contains(blind().run(shell, "-c", "true").stdout, "called")
		}
	})
}

func TestOutputIsFalseUnderAHarnessThatOpensRedirections(t *testing.T) {
	h := newHome(t)
	h.contains(h.exec(h.under("crush", "pipe", "agentsh", "output", "--json")).stdout, `"isAgentOutput":false`, "opens redirections")
}
