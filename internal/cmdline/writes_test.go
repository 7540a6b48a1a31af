//go:build unix

package cmdline

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

func TestWritesAreTheWordsThatMayNameAChangedFile(t *testing.T) {
	// A sure one ends in "!".
	for line, want := range map[string]string{
		"cat a; grep x b <c":            "",
		"cat a >b 2>>c; ls >/dev/null":  "b! c!",
		"{ cat a >b; } >c":              "c! b!",
		"run -v a --out=b --in=c -o/d":  "a b! c /d",
		"sudo tee -a a":                 "a!",
		"cp a b; cp -t c d":             "a b! c d",
		"sed -n -i.bak -f a b; sed c d": "a b! c d",
		"ssh-keygen -y -f a":            "a",
		"ssh-keygen -l -t rsa -f a":     "rsa a",
		"ruby a -i b; perl -pi -e c d":  "a b c d!",
		"sed -i --file a b":             "a b!",
		"source a; run $(date) $b":      "",
		"for f in a b; do run $f; done": "a b",
		"for f in a b; do cat $f; done": "",
	} {
		var words []string
		for _, w := range Writes(Line{Text: line, Dir: "/"}.Unwrapped()) {
			if w.IsSure {
				w.Word += "!"
			}
			words = append(words, w.Word)
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAWrittenPathIsFoundHoweverTheLineSpellsIt(t *testing.T) {
	env := proc.EnvOf("HOME=/home", "SET=/set")
	for line, want := range map[string]string{
		"cd /; cd /dev; cd -; echo >f":           "/ f",
		"cd /; (cd /dev); cd /dev; cd -; : >f":   "/ f",
		"cd -; echo >f":                          " f",
		"cd /; pushd /dev; popd; echo >f":        "/ f",
		"cd /; pushd /dev; pushd; popd; : >f":    " f",
		"cd /; (pushd /dev); popd; echo >f":      " f",
		`cd /dev; echo >"$(pwd)/f"`:              "/dev /dev/f",
		`echo >"${NONE:-$HOME/.config}/f"`:       " /home/.config/f",
		`d=${SET:-$HOME}; echo >$d/f`:            " /set/f",
		`d=$(date); echo >${d:-/a} 2>$NONE/f >g`: " g",
	} {
		var words []string
		for _, w := range Writes(Line{Text: line, Env: env}.WithDefaults().Unwrapped()) {
			words = append(words, w.Dir, w.Word)
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
