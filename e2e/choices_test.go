//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// These tests do the same with and without agentsh, where an rc file, a script or a person's settings take part.

// bothWays runs a scene as an agent in a home without agentsh and in one with it, and requires the same outcome.
func bothWays(bare *home, prepare func(h *home), scene func(h *home) string, want string) {
	bare.t.Helper()
	hardened := newHome(bare.t)
	prepare(bare)
	prepare(hardened)
	hardened.setup()
	without := strings.ReplaceAll(scene(bare.with(asAgent)), bare.dir, "~")
	bare.contains(without, want)
	bare.equal("the outcome with agentsh", strings.ReplaceAll(scene(hardened.reached().with(asAgent)), hardened.dir, "~"), without)
}

func TestFunctionsOfAnRCFileKeepTheirOptionsAndRules(t *testing.T) {
	options := map[string]string{"bash": "shopt -s extglob nullglob nocasematch", "zsh": "setopt ksh_glob null_glob sh_word_split"}
	const functions = `
unpad() { echo "<${1##+(0)}>"; }
count() { set -- *.none; echo $#; }
words() { list='a b'; for word in $list; do echo $word; done; }
git() { if [ "$1" = commit ]; then echo 'not here'; return 1; fi; command git "$@"; }
rm() { case $1 in keep) echo kept; return 1;; esac; command rm "$@"; }`
	forEach(t, bourneShells, func(h *home, shell string) {
		bothWays(h, func(h *home) { h.rc(shell, options[shell], functions); h.repository() }, func(h *home) (out string) {
			p := h.open(shell)
			for _, line := range []string{"unpad 0042", "count", "words", "git commit -am no", "git status -s", "rm keep"} {
				out += p.ask(line) + "\n"
			}
			return out
		}, "<42>\n0\na\nb\nnot here\n")
	})
}

func TestAScriptThatAsksGetsTheAnswerThatIsTyped(t *testing.T) {
	const asks = "printf 'Go on? [Y/n] '; read -r answer; echo \"<$answer>\" >~/heard"
	prepare := func(h *home) {
		h.write("work/asks", "#!/bin/sh\n"+asks+"\n")
		h.write("work/calls", "#!/usr/bin/env bash\ncd \"$(dirname \"$0\")\" && ./asks\n")
		h.write("work/Makefile", "all:\n\t@"+strings.ReplaceAll(asks, "$", "$$")+"\n")
		for _, shell := range bourneShells {
			h.rc(shell, "confirm() { "+asks+"; }")
		}
	}
	forEach(t, bourneShells, func(h *home, shell string) {
		bothWays(h, prepare, func(h *home) (out string) {
			p := h.open(shell)
			for i, line := range []string{"./asks", "bash asks", "env A=1 ./calls", "make", ". ./asks", "confirm"} {
				p.Type(line + "\n")
				p.until("[Y/n] ")
				p.enter(itoa(i))
				out += h.read("heard")
			}
			oneCommand := h.start(h.command(shell, "-c", "./calls"))
			oneCommand.until("[Y/n] ")
			oneCommand.Type("no\n")
			must(oneCommand.Wait(patience))
			return out + h.read("heard")
		}, "<0>\n<1>\n<2>\n<3>\n<4>\n<5>\n<no>\n")
	})
}

func TestLinesTypedInTurnShareOneShell(t *testing.T) {
	forEach(t, bourneShells, func(h *home, shell string) {
		bothWays(h, func(h *home) { h.rc(shell, "greet() { echo hi; }") }, func(h *home) (out string) {
			p := h.open(shell)
			for _, lines := range [][2]string{
				{"exec 7>~/seven; A=1", "echo $A >&7; cat ~/seven"},
				{"source ~/" + rcFiles[shell], "greet"},
				{"mkdir -p d; cd d", "pwd"},
				{"exec " + shell, "greet"},
				{"cat >f <<'E'\none\nE", "cat f"},
			} {
				p.enter(lines[0])
				out += p.ask(lines[1]) + "\n"
			}
			return out
		}, "1\nhi\n~/work/d\nhi\none\n")
	})
}

func TestKeepingChangesNothingThatACommandCanSee(t *testing.T) {
	lines := []string{
		"echo 1 >a; touch -t 200001010000 a; echo 2 >b; mv -u a b; find b -links 1",
		"echo 1 >c; echo 2 >d; mv -i c d </dev/null 2>/dev/null; find d -links 1",
		"mkdir e; echo 1 >e/f; find e -type f -links 1 -delete; ls e",
		"echo 1 >g; touch stamp; find g ! -cnewer stamp -delete; ls g* 2>/dev/null",
		"echo 1 >h; printf 'h\\0' | find -files0-from - -delete; ls h 2>/dev/null",
		"echo 1 >i; ln i twin; rm i; find twin -links 1",
		"head -c 110000000 /dev/zero >big; echo \"[$(rm big 2>&1)]\"",
		"env -i \"$(command -v git)\" --version; RM=$(command -v rm); PATH=/nowhere \"$RM\" twin; ls twin 2>/dev/null",
		"set -e; trap 'echo \"at $BASH_COMMAND\"' EXIT; rm nofile 2>/dev/null",
	}
	bothWays(newHome(t), func(*home) {}, func(h *home) (out string) {
		for _, line := range lines {
			out += fmt.Sprintf("%+v\n", h.run("bash", "-c", line))
		}
		return out
	}, "at rm nofile")
}

func TestBashEnvIsAPlainFile(t *testing.T) {
	bothWays(newHome(t), func(h *home) {
		h.write("own.sh", "export FIRST=1\n")
		h.env = append(h.env, "BASH_ENV="+h.path("own.sh"))
	}, func(h *home) string {
		person := h.with("AI_AGENT=", "BASH_ENV="+h.path("own.sh")).open("bash")
		person.enter(`echo 'export SECOND=2' >>"$BASH_ENV"`)
		out := person.ask(`bash -c 'echo $FIRST$SECOND'`) + person.ask(`sh -ec '. "$BASH_ENV"; test -f "$BASH_ENV"; echo $FIRST$SECOND'`)
		h.with("AI_AGENT=", "BASH_ENV="+h.path("own.sh")).open("bash")
		return out + h.read("own.sh")
	}, "1212export FIRST=1\nexport SECOND=2\n")
}

func TestAPathThatABuildRecordedOutlivesSetup(t *testing.T) {
	h := newHome(t)
	h.setup()
	git := strings.TrimSpace(h.typed("command -v git").stdout)
	h.contains(git, shims)
	h.succeed("agentsh", "setup", "--remove", "--yes")
	h.contains(h.succeed(git, "--version"), "git version")
}
