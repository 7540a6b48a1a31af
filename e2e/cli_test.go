//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/commands",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PATH", binDir+":"+toolDir+":/usr/bin:/bin")
			return nil
		},
		Cmds: scriptCommands{"exits": exits},
	})
}

type scriptCommands = map[string]func(ts *testscript.TestScript, isNegated bool, args []string)

// exits CODE COMMAND... is exec with an exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := ts.Exec(args[1], args[2:]...).(interface{ ExitCode() int }); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exited %d", code)
	}
}

func TestMayIAsk(t *testing.T) {
	h := newHome(t)
	for bits := range 1 << 5 {
		stdin, stderr, json, ci, agent := bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0, bits&16 != 0
		for flag, wanted := range map[string]bool{"": !agent, "--non-interactive": false, "--non-interactive=false": true} {
			line := fmt.Sprintf("CI=%s AI_AGENT=%s agentsh interactive %s %s >/dev/null %s %s", when(ci, "false"), when(agent, "test"),
				flag, when(json, "--json"), when(!stdin, "</dev/null"), when(!stderr, "2>/dev/null"))
			want := map[bool]int{false: 1}[stdin && stderr && !json && !ci && wanted]
			if screen, code := h.onTerminal(h.command("sh", "-c", line)); code != want || screen != "" {
				t.Errorf("%s exits %d and prints %q", line, code, screen)
			}
		}
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func TestCompletions(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		load := pick(shell, `eval "$(agentsh completion `+shell+`)"`, "agentsh completion fish | source")
		// The function shows what the completed line would have run.
		h.rc(shell, when(shell == "zsh", "autoload -U compinit; compinit -u"), load, pick(shell, `agentsh() { echo "ran $*."; }`, `function agentsh; echo "ran $argv."; end`))
		p := h.open(shell)
		for typed, want := range map[string]string{"prov\t": "providers", "init fi\t": "init fish", "setup --dr\t": "setup --dry-run", "update --auto of\t": "update --auto off"} {
			p.Type("agentsh " + typed + "\n")
			p.until("ran " + want + ".")
		}
	})
}

func TestTheManualPage(t *testing.T) {
	h := newHome(t)
	page := h.write("agentsh.1", h.succeed("agentsh", "man"))
	r := h.with("MANWIDTH=200", "MANPAGER=cat").run("sh", "-c", `man "$0" | col -b 2>/dev/null || man "$0"`, page)
	h.contains(strings.Join(strings.Fields(r.stdout), " "), "agentsh guard", "--dry-run", `eval "$(agentsh init zsh)"`, "EXIT STATUS")
	h.lacks(r.stdout, "at-start")
	h.equal("the formatter's complaints", r.stderr, "")
}

// inRepository runs a command in this repository, with the environment of `go test`.
func (h *home) inRepository(argv ...string) string {
	h.t.Helper()
	cmd := h.command(argv...)
	cmd.Dir, cmd.Env = repoRoot, os.Environ()
	r := h.exec(cmd)
	if r.code != 0 {
		h.t.Fatalf("%q: %+v", argv, r)
	}
	return r.stdout
}

func TestDependencies(t *testing.T) {
	h := newHome(t)
	network := []string{"go-git", "\nnet\n", "net/http", "crypto/tls"}
	h.lacks(h.inRepository("go", "list", "-deps", "./cmd/agentsh"), network...)
	h.lacks(h.inRepository("go", "list", "-deps", "."), append(network, "kong")...)
}

func TestAnotherModuleImportsThePackage(t *testing.T) {
	t.Parallel()
	h := newHome(t).withGo().with("GOFLAGS=-mod=mod")
	h.write("work/go.mod", strings.Replace(string(must(os.ReadFile(repoRoot+"/go.mod"))), "github.com/agentsh/agentsh", "example.invalid/tool", 1)+
		"\nrequire github.com/agentsh/agentsh v0.0.0\n\nreplace github.com/agentsh/agentsh => "+repoRoot+"\n")
	h.write("work/go.sum", string(must(os.ReadFile(repoRoot+"/go.sum"))))
	h.write("work/main.go", `package main

import (
	"fmt"
	"regexp"

	"github.com/agentsh/agentsh"
)

func main() {
	output := agentsh.DetectOutput(agentsh.OutputOptions{
		Harnesses: []agentsh.Process{{Label: "Mine", Name: regexp.MustCompile("^my-harness$")}},
		Relays:    []agentsh.Process{{Name: regexp.MustCompile("^make$"), CommandLine: regexp.MustCompile("relay")}},
	})
	fmt.Println(agentsh.Detect(), output.IsAgentOutput, output.Consumer.Label)
}
`)
	for _, system := range []string{"linux", "darwin", "windows"} {
		h.with("GOOS="+system).succeed("go", "build", "-o", "tool-"+system)
	}
	h.succeed("go", "build", "-o", "tool")
	h.write("work/Makefile", "relay other:\n\t@./tool\n")
	h.prints(h.exec(h.with("AI_AGENT=codex").under("my-harness", "pipe", "make", "relay")), "{true codex} true Mine\n")
	h.prints(h.exec(h.under("my-harness", "pipe", "make", "other")), "{false } false \n")
	// Only the lines of the runtime and the standard library may show work at the start.
	for line := range strings.Lines(h.with("GODEBUG=inittrace=1").run("./tool").stderr) {
		if strings.Contains(line, "agentsh") && !strings.Contains(line, " 0 allocs") {
			t.Errorf("importing the package costs: %s", line)
		}
	}
}
