package cmdline

import (
	"slices"
	"testing"
)

func TestWhichJobsKeepTheShellsOutput(t *testing.T) {
	for line, want := range map[string]bool{
		"server &":                            true,
		"server &!":                           true,
		"(server &)":                          true,
		"nohup server >log & sleep 1":         true,
		"server 2>&1 >log &":                  true,
		"server >&2 2>log &":                  true,
		"server >/dev/stderr 2>&1 &":          true,
		"server > >(tee log) 2>&1 &":          true,
		"cd web && server >log 2>&1 &":        true,
		"server 2>&1 | tee log >/dev/null &":  true,
		"eval 'server &' </dev/null":          true,
		"timeout 5 bash -c 'server & echo x'": true,
		"server >log 2>&1 &":                  false,
		`server >>"$LOG" 2>/dev/null &`:       false,
		"(cd web && server) &>log &":          false,
		"a && b 2>&1 |& c":                    false,
		"curl 'host/?a=1&b=2' # &":            false,
		"cat <<END\nserver &\nEND":            false,
		"echo $((6 & 3))":                     false,
	} {
		commands := Line{Text: line}.Unwrapped()
		if got := slices.ContainsFunc(commands, func(c Command) bool { return c.InOpenJob }); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestALineThatMayLoseTheExitTrap(t *testing.T) {
	for text, want := range map[string]bool{
		"a & trap 'kill $!' EXIT": true, "a & builtin trap - 0": true, "a & exec b": true, "a & . ./lib": true, "a & kill $$": true,
		"a & $b": true, "a & repeat 2 b": true,
		"(a; exec b) &": false, "$a &": false, "a & b": false, "a & kill $!": false, "a & exec 3>file": false,
	} {
		if got := (Line{Text: text}).MayLoseExitTrap(); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
