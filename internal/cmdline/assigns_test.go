package cmdline

import (
	"slices"
	"testing"
)

func TestHowALineAssignsAVariable(t *testing.T) {
	for line, want := range map[string]string{
		"x=1":                      "word",
		"x=1 program":              "word",
		"f() { local x=$1; }":      "word",
		"for x in a b; do :; done": "word",
		"ls | while IFS= read -r y x; do :; done": "word",
		"printf -v x %s 1":                        "word",
		"((x = 1))":                               "word",
		"source file && eval 'x=$?' </dev/null":   "word",
		"x=(a $x)":                                "list",
		"x+=a":                                    "list",
		"x[1]=a":                                  "list",
		"typeset -U x":                            "",
		"echo x=1 $x; git x":                      "",
		"bash -c 'x=1'":                           "",
		"cat <<END\nx=1\nEND":                     "",
	} {
		a, got := Line{Text: line}.Assignments(), ""
		if slices.Contains(a.Words, "x") {
			got += "word"
		}
		if slices.Contains(a.Lists, "x") {
			got += "list"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestWhichCommandsSetErrexit(t *testing.T) {
	for line, want := range map[string]bool{
		"set -e": true, "set -Eeuo pipefail": true, "set -o errexit": true, "setopt ERR_EXIT": true, "shopt -so errexit": true,
		"set +e": false, "set -o pipefail": false, "set -- -e": false, "grep -e errexit": false,
	} {
		if commands, _ := (Line{Text: line}).Commands(); commands[0].SetsErrexit() != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}
