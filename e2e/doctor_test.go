//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestDoctorNamesCauseAndCure(t *testing.T) {
	inRC := func(line string) func(*home) {
		return func(h *home) { h.rc("zsh", line); h.setup() }
	}
	cases := map[string]struct {
		prepare     func(*home)
		status      string
		cause, cure string
	}{
		"a missing line": {func(h *home) { h.rc("zsh", "") }, "fault", "missing from", "agentsh setup"},
		"a line below the early return": {
			func(h *home) {
				h.succeed("agentsh", "setup", "--remove", "--yes")
				h.rc("bash", "case $- in *i*) ;; *) return ;; esac", initLine("bash"))
				h.configure("reach = false\n")
			}, "fault", "early return", "agentsh setup",
		},
		"an alias below the closing block": {
			func(h *home) { h.write(".zshrc", h.read(".zshrc")+"alias rm='rm -i'\n") }, "warning", "misplaced", "agentsh setup",
		},
		"an rc file that prints":  {inRC("echo welcome"), "warning", `prints 1 line(s), which the agent takes for its command's: "welcome"`, "AGENT_DETECTED"},
		"an rc file that asks":    {inRC("head -1 </dev/tty"), "fault", ".zshrc:12", "skip_rc"},
		"an rc file that execs":   {inRC("builtin exec sleep 600"), "fault", "execs another program", "skip_rc"},
		"an rc file that is slow": {inRC("[[ $AGENT_DETECTED == false ]] || sleep 1.1"), "warning", ".zshrc:12", "skip_rc"},
		"an exported marker":      {inRC("export GEMINI_CLI=1"), "fault", "GEMINI_CLI", "remove that export"},
		"a stale hook":            {func(h *home) { h.configure("prompt = '> '\n") }, "fault", "stale", "agentsh setup"},
		"another agentsh": {
			func(h *home) { h.write("other/agentsh", "#!/bin/sh\n"); h.env = h.first(h.path("other")).env }, "fault", "other/agentsh", "before it",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.setup()
			c.prepare(h)
			limit := patience.String()
			if strings.Contains(name, "asks") || strings.Contains(name, "execs") {
				limit = "2s"
			}
			r := h.run("agentsh", "doctor", "--json", "--timeout", limit)
			var report struct {
				Healthy  bool
				Findings []struct{ Status, Detail, Cure string }
			}
			check(json.Unmarshal([]byte(r.stdout), &report))
			for _, f := range report.Findings {
				if f.Status == c.status && strings.Contains(f.Detail, c.cause) && strings.Contains(f.Cure, c.cure) &&
					report.Healthy == (c.status != "fault") && (r.code == 0) == report.Healthy {
					return
				}
			}
			t.Errorf("doctor exited %d with %s", r.code, r.stdout)
		})
	}
}

func TestDoctorFindsNothingAfterSetup(t *testing.T) {
	h := newHome(t)
	for _, shell := range allShells {
		h.rc(shell, personalRC[shell])
	}
	h.setup()
	// Whoever runs the doctor, it starts the shells afresh.
	out := h.with("CLAUDECODE=1").succeed("agentsh", "doctor")
	h.contains(out, "zsh on a pty", "bash -c", "zsh snapshot", "fish for a person", "the guard")
	h.lacks(out, "fault", "prints", "not plain", "\x1b")
}
