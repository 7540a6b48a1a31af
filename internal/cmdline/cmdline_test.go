//go:build unix

package cmdline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// describe writes each command as "FOLDER: WORDS", with < and > for its redirections.
func describe(commands []Command, root string) string {
	var parts []string
	for _, c := range commands {
		text := strings.ReplaceAll(c.Dir+": "+strings.Join(c.Argv, ","), root, "~")
		if c.HasInput {
			text += " <"
		}
		if c.Output != "" {
			text += " >"
		}
		parts = append(parts, strings.ReplaceAll(text, Unknown, "?"))
	}
	return strings.Join(parts, " | ")
}

func TestALineIsReadAsAShellReadsIt(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.Mkdir(root+"/my app", 0o700); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		`if a; then LC_ALL=C rm "x y" 2>/dev/null; fi`: "~: a | ~: rm,x y",
		`cd 'my app' && a; cd ..; b`:                   "~: cd,my app | ~/my app: a | ~/my app: cd,.. | ~: b",
		`(cd my\ app); a`:                              "~: cd,my app | ~: a",
		`cd "$(pick)"; a`:                              "~: pick | ~: cd,? | : a",
		`d=~/x; rm $d/{a,b} "$nosuch/" m*`:             "~: rm,~/x/a,~/x/b,?/,my app",
		`for d in a; do rm $d; done`:                   "~: for,a | ~: rm,?",
		`f() { git reset "$@"; }; f`:                   "~: git,reset,one,two | ~: f",
		`a | while read x; do b; done; c >log`:         "~: a | ~: read,x < | ~: b < | ~: c >",
		"cat <<END\nrm -rf /\nEND":                     "~: cat <",
		`eval 'cd "my app"; a' </dev/null`:             `~: eval,cd "my app"; a < | ~: cd,my app < | ~/my app: a <`,
		`select x in a; do :; done`:                    "~: select,a | ~: :",
		`echo ${(k)functions} # rm -rf /`:              "~: echo,?",
	} {
		line := Line{Text: text, Dir: root, Args: []string{"one", "two"}, Env: proc.EnvOf("HOME=" + root), Globs: true}
		if commands, whole := line.Commands(); describe(commands, root) != want || !whole {
			t.Errorf("%s gives %q and %t, want %q", text, describe(commands, root), whole, want)
		}
	}
	if commands, whole := (Line{Text: "a\nb 'open"}).Commands(); whole || len(commands) != 1 {
		t.Errorf("a broken line gives %v and %t", commands, whole)
	}
}

func TestTheCommandBehindLaunchers(t *testing.T) {
	for line, want := range map[string]string{
		"sudo -u root -E ionice -c3 rm a":              "rm a",
		"doas -u me env -i A=b timeout -s KILL 5 rm a": "rm a",
		"chrt -i 0 stdbuf -o L flock -w 3 lock rm a":   "rm a",
		"flock lock -c ls":                             "sh -c ls",
		"su - me -c ls":                                "sh -c ls",
		"runuser -u me -- rm a":                        "rm a",
		"xargs -n 1 -I {} rm {}":                       "rm {}",
		"sudo -l rm a":                                 "sudo -l rm a",
		"command -v rm":                                "command -v rm",
		"echo rm a":                                    "echo rm a",
	} {
		if got := strings.Join(Innermost(Command{Argv: strings.Fields(line)}).Argv, " "); got != want {
			t.Errorf("%s starts %q, want %q", line, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	s := Syntax{Flags: "rf", Valued: "t", Long: "force target= tag"}
	p := s.Parse(strings.Fields("a -rtx --tar y --force --no-force -- -f"))
	if !slices.Equal(p.Operands, []string{"a", "-f"}) || p.Last("t", "target").Value != "y" || p.Has("force") || p.HasUnknown {
		t.Errorf("got %+v", p)
	}
	args := strings.Fields("--new a -z b c")
	if plain, valued := s.Parse(args), s.ParseWithValues(args); !plain.HasUnknown || len(plain.Operands) != 3 || len(valued.Operands) != 1 {
		t.Errorf("unknown options give %+v and %+v", plain, valued)
	}
}

func TestRedactShowsNoValue(t *testing.T) {
	c := Command{Argv: strings.Fields("/bin/tool -rf --token=abc --key abc -pabcd notes https://me:abc@host --Abc123")}
	if got, want := Redact(c, func(word string) bool { return word == "notes" }), "tool -rf --token=… --key … notes …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzLine(f *testing.F) {
	for _, seed := range []string{"-rf -- a", "a=$(b) c ${d[1]:-e} <<<f", "sudo -u", "x='sh -c $x'; sh -c $x", "eval eval 'eval a'", "'a b' \\; {"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		commands, _ := Line{Text: text}.Commands()
		all, _ := Unwrap(commands, nil)
		if slices.ContainsFunc(all, func(c Command) bool { return len(c.Argv) == 0 }) {
			t.Errorf("%q has an empty command", text)
		}
		wrapper := Line{Text: ". /state; " + text + "\nexport -p", Args: []string{"a"}}
		if word, _ := wrapper.ReplaysExports(); !strings.Contains(strings.ToValidUTF8(text, Unknown), word) {
			t.Errorf("%q does not hold the word %q", text, word)
		}
		wrapper.AgentsCommands()
		args := strings.Split(text, " ")
		for _, operand := range (Syntax{Valued: "t", Long: "target="}).Parse(args).Operands {
			if !slices.Contains(args, operand) {
				t.Errorf("the operand %q is not among %q", operand, args)
			}
		}
	})
}
