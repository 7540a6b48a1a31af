//go:build unix

package e2e

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/shells"
)

// hostile would create the file "ran" if any part of it were run.
const hostile = "a'b\"c $(touch ran) `touch ran` (touch ran) %F{red}%n !! \\w \\' ${x} @BINARY@ ;touch ran\n# é"

func TestQuotingHoldsInTheRealShells(t *testing.T) {
	pieces := []string{"'", "''", `"`, `\`, "$", "$(touch ran)", "`", "!", "%", "\n", "\r", "\t", " ", "#", "~", "*", "?", "{a,b}", "(", ")", ";", "-", "=",
		"é", "日本", "\uf600", "\xff", "\xc3", "\x83", "\x01", "\x7f", "\x1b", "a", "0", "x"}
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", hostile}
	for range 600 {
		text := ""
		for range 1 + random.IntN(8) {
			if text += pieces[random.IntN(len(pieces))]; random.IntN(5) == 0 {
				text += string([]byte{byte(1 + random.IntN(255))})
			}
		}
		texts = append(texts, text)
	}
	forEach(t, allShells, func(h *home, shell string) {
		script := map[string]string{"zsh": "setopt rc_quotes\n"}[shell] + `/usr/bin/printf '%s\0'`
		for _, text := range texts {
			script += " " + shells.Named(shell).Quote(text)
		}
		for _, locale := range []string{"C", "C.UTF-8"} {
			got := strings.Split(h.with("LC_ALL="+locale).succeed(shell, h.write("script", script)), "\x00")
			for i, text := range texts {
				h.equal("a word in the locale "+locale, got[min(i, len(got)-1)], text)
			}
		}
		h.equal("the file that a command would create", h.read("work/ran"), absent)
	})
}

func TestTextStaysText(t *testing.T) {
	for _, shell := range allShells {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			h := newHomeNamed(t, "my $HOME `touch ran` 'x' \"y\" \\z")
			// Linux takes any bytes for a name, and macOS only UTF-8.
			installed := h.path(strings.ReplaceAll(hostile, "/", "") + "/agentsh")
			check(os.MkdirAll(filepath.Dir(installed), 0o755))
			h.succeed("cp", binDir+"/agentsh", installed)
			// A prompt that is wider than the terminal would be cut or wrapped.
			prompt := hostile[:strings.Index(hostile, "@")] + "> "
			h.configure("prompt = " + strconv.Quote(prompt) + "\nkeep = [" + strconv.Quote(hostile) + "]\ndrop = [" + strconv.Quote("x"+hostile) + "]\n" +
				"env.VALUE = " + strconv.Quote(hostile) + "\nguard.deny = [" + strconv.Quote("tool "+hostile) + "]\n")
			h.rc(shell, map[string]string{"zsh": "setopt prompt_subst prompt_bang"}[shell])
			h.succeed(installed, "setup", "--yes")
			h.repository()

			name := hostile + "\xff\xfe"
			agent := h.with("AI_AGENT=" + name)
			p := agent.open(shell)
			p.until(prompt)
			h.equal("AGENTSH_AGENT", p.ask("printenv AGENTSH_AGENT"), name)
			h.equal("a configured value", p.ask("printenv VALUE"), hostile)
			h.contains(p.enter("git reset --hard"), "agentsh: refused")
			person := h.open(shell)
			h.equal("the verdict through BASH_ENV", person.ask("env GEMINI_CLI=1 bash -c 'echo $AGENTSH_AGENT'"), "gemini_cli")
			h.equal("the file that a command would create", h.read("work/ran"), absent)
		})
	}
}

func TestExplainShowsNoValue(t *testing.T) {
	h := newHome(t)
	h.configure("env.API_KEY = 'secret-three'\n")
	out := h.exec(h.with("COPILOT_GITHUB_TOKEN=secret-one").under("copilot", "pipe", "bash", "-c", "agentsh explain; : secret-two")).stdout
	h.contains(out, "COPILOT_GITHUB_TOKEN", "API_KEY", `"bash"`, "a relay", "a harness: GitHub Copilot CLI")
	h.lacks(out, "secret")
}
