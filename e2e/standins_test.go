//go:build unix

package e2e

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
)

// standIn starts shells as the source of an agent does.
type standIn struct {
	id string
	// process is the harness's name. No module knows one that is called editor.
	process string
	markers []string
	shells  []string
	// start returns the command that runs one line of the agent's.
	start func(h *home, shell, line string) *exec.Cmd
	// oneStep: its commands get no checkpoints of their own.
	oneStep bool
}

// with returns the way of a harness that passes the line after these flags.
func (s standIn) with(capture string, flags ...string) standIn {
	s.start = func(h *home, shell, line string) *exec.Cmd {
		return h.under(s.process, capture, slices.Concat([]string{shell}, flags, []string{line})...)
	}
	return s
}

// replaying returns the way of a harness that saves the exports of one shell, and loads them in each later one.
func (s standIn) replaying(firstFlags string, wrap func(line string) []string) standIn {
	s.start = func(h *home, shell, line string) *exec.Cmd {
		if h.read("state") == absent {
			h.exec(h.under(s.process, "pipe", shell, firstFlags, "export -p >~/state"))
		}
		return h.under(s.process, "pipe", append([]string{shell, "-c"}, wrap(line)...)...)
	}
	return s
}

func asArgument(line string) []string {
	const wrapper = `was=$(command cat ~/state); builtin eval "$was"; builtin eval "$1" </dev/null; code=$?; export -p >~/state; exit $code`
	return []string{wrapper, "--", line}
}

func asLiteral(line string) []string {
	return []string{"source ~/state; eval " + cmdline.Quote([]string{line}) + "; code=$?; export -p >~/state; pwd -P >~/cwd; exit $code"}
}

// feeding returns the way of a harness that writes the line to a shell's stdin.
func (s standIn) feeding() standIn {
	s.oneStep = true
	s.start = func(h *home, shell, line string) *exec.Cmd {
		cmd := h.under(s.process, "own", shell)
		cmd.Stdin = strings.NewReader(line + "\n")
		return cmd
	}
	return s
}

// underRun returns the way of a harness that needs `agentsh run`. before are the words that it puts before its shell.
func (s standIn) underRun(before string, flags ...string) standIn {
	s.oneStep = true
	s.start = func(h *home, shell, line string) *exec.Cmd {
		argv := slices.Concat([]string{"sh", "-c", "exec " + before + ` "$@"`, "sh", shell}, flags, []string{line})
		harness := h.under(s.process, "pipe", argv...)
		cmd := h.command(append([]string{"agentsh", "run", "--"}, harness.Args...)...)
		cmd.Env = harness.Env
		return cmd
	}
	return s
}

func standIns() []standIn {
	agent := func(id, process string, shells []string, markers ...string) standIn {
		return standIn{id: id, process: process, shells: shells, markers: markers}
	}
	bash, zsh, both := []string{"bash"}, []string{"zsh"}, bourneShells
	sourcesRC := agent("every-code", "code-x86_64-unknown-linux-musl", bash)
	sourcesRC.start = func(h *home, shell, line string) *exec.Cmd {
		return h.under(sourcesRC.process, "pipe", shell, "-lc", "source ~/.bashrc && ("+line+")")
	}
	return []standIn{
		agent("cursor", "editor", both, "CURSOR_AGENT=1", "CURSOR_TRACE_ID=1").replaying("-ilc", asArgument),
		agent("cursor-cli", "editor", both, "CURSOR_AGENT=1").replaying("-ilc", asArgument),
		agent("grok", "grok", both, "GROK_AGENT=1").replaying("-lc", asArgument),
		agent("hermes", "editor", bash, "HERMES_AGENT=true", "AI_AGENT=hermes-agent").replaying("-lc", asLiteral),
		agent("vtcode", "vtcode", both).with("pty", "-lc"),
		agent("kimi", "kimi-code", bash).with("pipe", "-c"),
		agent("aider", "aider", both, "OR_APP_NAME=Aider").with("pty", "-i", "-c"),
		agent("mistral-vibe", "vibe", both, "CI=true").with("pipe", "-c"),
		agent("oh-my-pi", "editor", both, "OMPCODE=1", "CLAUDECODE=1").with("pipe", "-l", "-c"),
		agent("letta-code", "editor", both, "AI_AGENT=letta").with("pipe", "-c"),
		agent("amazon-q", "editor", bash, "AWS_EXECUTION_ENV=AmazonQ-For-CLI").with("pipe", "-c"),
		agent("docker-agent", "docker-agent", both).with("pipe", "-c"),
		agent("forge", "forge", both).with("own", "-c"),
		sourcesRC,
		agent("gptme", "gptme", bash).feeding(),
		agent("open-interpreter", "interpreter", both).feeding(),
		agent("openclaw", "openclaw", zsh, "OPENCLAW_SHELL=exec").underRun("env -u BASH_ENV", "-f", "-c"),
		agent("openclaw", "openclaw", bash, "OPENCLAW_SHELL=exec").underRun("env -u BASH_ENV", "--noprofile", "--norc", "-c"),
		agent("mini-swe-agent", "mini", []string{"dash"}).underRun("", "-c"),
		agent("codewhale", "codewhale", both).underRun(`env -i "PATH=$PATH" "HOME=$HOME"`, "-c"),
	}
}

func TestEachWayOfStartingShellsIsGuardedAndLogged(t *testing.T) {
	for _, s := range standIns() {
		t.Run(s.id, func(t *testing.T) {
			forEach(t, s.shells, func(h *home, shell string) {
				h.repository()
				h.write("work/notes", "mine\n")
				h.write("work/clean.sh", "git init -q scratch; cd scratch; echo a >a; git add a; git reset -q --hard\n")
				h.setup()
				agent := h.with(s.markers...).with("BASH_ENV=" + h.path(bashHook))
				run := func(line string) string { return agent.exec(s.start(agent, shell, line)).stdout }
				h.contains(run("git reset --hard; echo typed=$?; (timeout 60 git reset --hard; echo nested=$?)"), "typed=77", "nested=77")
				h.contains(run("sh clean.sh; echo script=$?; rm -rf scratch/a"), "script=0")
				run("rm notes; true")
				h.succeed("agentsh", "undo", "./notes")
				h.equal("the files", h.read("work/tracked")+h.read("work/notes"), "new\nmine\n")
				h.contains(h.succeed("agentsh", "log"), s.id)
				if !s.oneStep {
					run("echo more >>notes")
					h.equal("the newest step", h.newestCommand(), "echo >> notes")
				}
			})
		})
	}
}

func (h *home) newestCommand() string {
	var log struct{ Steps []struct{ Command string } }
	check(json.Unmarshal([]byte(h.succeed("agentsh", "log", "--json")), &log))
	return log.Steps[0].Command
}

func TestTheVariablesOfAShellThatHasEndedMisleadNoNewOne(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.repository()
		h.setup()
		exports := strings.Split(strings.TrimSpace(h.reached().with("CURSOR_AGENT=1").succeed(shell, "-c", "env")), "\n")
		stale := h.with(exports...)
		h.contains(stale.exec(stale.under("editor", "pipe", shell, "-c", "git reset --hard; echo $? >>tracked")).stderr, "refused")
		h.equal("the newest step", h.newestCommand(), "git reset --hard; echo >> tracked")
	})
}

func TestAPersonsOwnHookIsNeitherLoggedNorRefused(t *testing.T) {
	for name, variables := range map[string][2]string{
		"gemini":  {"GEMINI_PROJECT_DIR=/p", "GEMINI_CLI=1"},
		"copilot": {"COPILOT_PROJECT_DIR=/p", "COPILOT_CLI=1"},
		"codex":   {"A=b", "CODEX_THREAD_ID=1"},
	} {
		forEach(t, bourneShells, func(h *home, shell string) {
			h.setup()
			const line = `git reset -q --hard && echo new >tracked && bash -c 'git reset -q --hard; true' </dev/null; cat tracked`
			hook := func(before ...string) result {
				h.write("work/tracked", "new\n")
				harness := h.reached().with(variables[0], "CLAUDE_PROJECT_DIR=/p").under(name, "own", shell, "-c", line)
				cmd := h.command(append(before, harness.Args...)...)
				cmd.Env, cmd.Stdin = harness.Env, strings.NewReader("{}")
				return h.exec(cmd)
			}
			h.repository()
			h.prints(hook(), "old\n")
			h.equal("the log", h.succeed("sh", "-c", "agentsh log --json | grep -c '\"id\"'; true"), "0\n")
			h.prints(hook("agentsh", "run", "--"), "old\n")
			// A command is none, even if it has inherited the variable.
			h.write("work/tracked", "new\n")
			h.equal("a command's", h.exec(h.reached().with(variables[:]...).under(name, "pipe", shell, "-c", line)).stdout, "new\n")
		})
	}
}

func TestThePersonAnswersUnderAider(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		h.rc(shell, "export EDITOR=mine")
		h.setup()
		const line = `python3 -c 'print("hello", input("name? "))'; echo "$EDITOR $PAGER"`
		p := h.start(h.with("OR_APP_NAME=Aider").command(shell, "-i", "-c", line))
		p.until("name? ")
		p.Type("Ada\n")
		h.contains(p.until("cat"), "hello Ada", "mine cat")
	})
}
