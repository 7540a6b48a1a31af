//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestWhoReadsStdout(t *testing.T) {
	// ASK is the question. Its exit code would be lost in most of these, so a
	// relay that leaves stdout alone writes it down.
	const ask = `sh -c 'agentsh output; echo $? >$HOME/answer'`
	cases := []struct {
		want, command, shells string
	}{
		{"0", "ASK", ""},
		{"0", "echo x | ASK", ""},
		{"0", "ASK & wait", ""},
		{"0", "env A=1 timeout 60 nice ASK", ""},
		{"0", "bash ~/script", ""},
		{"0", "ASK 2>/dev/null </dev/null", ""},
		{"0", "npm run --silent ask", "bash"},
		{"1", "ASK | cat", ""},
		{"1", "ASK | tee log", ""},
		{"1", "ASK >log", ""},
		{"1", "ASK >>log", ""},
		{"1", "ASK >/dev/null", ""},
		{"1", "echo $(ASK)", ""},
		{"1", "ASK > >(cat)", "bash zsh"},
		{"1", "exec >log; ASK", "bash zsh dash"},
		{"1", "exec > >(cat); ASK; true", "bash zsh"},
		{"1", "bash ~/redirecting", ""},
		{"1", "make --silent", ""},
		{"1", "node ~/capturing.js", "bash"},
	}
	for _, capture := range captures {
		t.Run(capture, func(t *testing.T) {
			forEach(t, []string{"bash", "zsh", "dash", "fish"}, func(h *home, shell string) {
				h.write("script", ask+"\n")
				h.write("redirecting", ask+" >log\n")
				h.write("capturing.js", `require("child_process").execSync("sh ~/script")`)
				h.write("work/Makefile", "all:\n\tsh ~/script\n")
				h.write("work/package.json", `{"scripts": {"ask": "sh ~/script"}}`)
				h.write(".npmrc", "update-notifier=false\n")
				for _, c := range cases {
					if c.shells != "" && !strings.Contains(" "+c.shells, " "+shell) {
						continue
					}
					h.write("answer", "")
					h.exec(h.under("claude", capture, shell, "-c", strings.ReplaceAll(c.command, "ASK", ask)))
					h.equal("the answer for "+c.command, h.read("answer"), c.want+"\n")
				}
				// zsh becomes its last command, so that no relay is left.
				for command, want := range map[string]int{"agentsh output": 0, "agentsh output >log": 1} {
					if r := h.exec(h.under("claude", capture, shell, "-c", command)); r != (result{code: want}) {
						t.Errorf("%s gave %+v", command, r)
					}
				}
			})
		})
	}
}

type outputAnswer struct {
	IsAgentOutput bool
	Consumer      struct {
		PID         int
		Name, Label string
	}
	Reason string
}

func (h *home) parseOutput(text string) (answer outputAnswer) {
	h.t.Helper()
	if err := json.NewDecoder(strings.NewReader(text[max(0, strings.Index(text, `{"is`)):])).Decode(&answer); err != nil {
		h.t.Fatalf("%v in %q", err, text)
	}
	return answer
}

func TestOutputNamesTheConsumer(t *testing.T) {
	h := newHome(t)
	cmd := h.under("codex", "pipe", "bash", "-c", "agentsh output --json; true")
	if a := h.parseOutput(h.exec(cmd).stdout); !a.IsAgentOutput || a.Consumer.PID != cmd.Process.Pid || a.Consumer.Label != "Codex" {
		t.Errorf("got %+v", a)
	}
	if a := h.parseOutput(h.exec(h.under("a (b) c)", "pipe", "agentsh", "output", "--json")).stdout); a.IsAgentOutput || !strings.Contains(a.Reason, "not a known harness") {
		t.Errorf("got %+v", a)
	}
}

func TestTheHarnesssOwnStdoutIsNotAgentOutput(t *testing.T) {
	h := newHome(t)
	screen, _ := h.onTerminal(h.under("claude", "own", "agentsh", "output", "--json"))
	piped := h.exec(h.under("claude", "own", "agentsh", "output", "--json")).stdout
	for _, text := range []string{screen, piped} {
		if a := h.parseOutput(text); a.IsAgentOutput || !strings.Contains(a.Reason, "itself writes to") {
			t.Errorf("got %+v", a)
		}
	}
}

func TestAChainAHundredDeep(t *testing.T) {
	h := newHome(t)
	h.write("deep", `if [ $1 -gt 0 ]; then sh ~/deep $(($1 - 1)); else agentsh output --json; fi; true`)
	if a := h.parseOutput(h.exec(h.under("claude", "pipe", "sh", h.path("deep"), "100")).stdout); a.IsAgentOutput || !strings.Contains(a.Reason, "32 ancestors") {
		t.Errorf("got %+v", a)
	}
}

func TestUsersAddHarnessesAndRelays(t *testing.T) {
	h := newHome(t)
	ask := func(args ...string) int {
		return h.exec(h.under("mine", "pipe", append([]string{"make", "--silent"}, args...)...)).code
	}
	h.write("work/Makefile", "all other:\n\tagentsh output\n")
	h.write(".config/agentsh/modules/mine.json", `{"name": "mine", "harnesses": [{"name": "mine"}], "relays": [{"name": "make", "commandLine": " all$"}]}`)
	if ask("all") != 0 || ask("other") == 0 {
		t.Errorf("make all gives %d and make other %d", ask("all"), ask("other"))
	}
}
