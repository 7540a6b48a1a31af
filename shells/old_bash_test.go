//go:build unix

package shells

import (
	"regexp"
	"strings"
	"testing"
)

// breaksOldBash is what the bash 3.2 of macOS lacks or dies of, each with a line that shows it.
// CI has no such bash, so this stands in for `make test-old-bash`.
var breaksOldBash = []struct{ pattern, example, why string }{
	{`\bcommand +exec\b`, `command exec 3<&0`, "it drops the shell's pending cleanups, and crashes it later"},
	{`(^|[^$])\{\w+\}[<>]`, `exec {fd}<&0`, "there are no named descriptors"},
	{`\b(declare|typeset|local) +-\w*[Agnlu]\b`, `declare -gA table`, "declare has no -A, -g, -n, -l or -u"},
	{`\$\{\w+(\[[^]]*\])?(,|\^|@[A-Za-z])`, `echo ${name,,}`, "there is no change of case, and no @Q"},
	{`\$\{\w+\[-\d`, `echo ${list[-1]}`, "there are no negative indexes"},
	{`\$\{\w+:[^-:=+?}][^:}]*: *-\d`, `echo ${text:0:-1}`, "there are no negative lengths"},
	{`\b(mapfile|readarray|coproc|compopt|BASHPID|BASH_ALIASES|BASH_CMDS|EPOCHSECONDS|EPOCHREALTIME)\b`, `mapfile lines`, "it came later"},
	{`&>>|[^|]\|& |;;&|[^;];&\s`, `make |& tee log`, "the operator came later"},
	{`\[\[[^]]* -v `, `[[ -v name ]]`, "there is no test -v"},
	{`=~ *["']`, `[[ $a =~ "b+" ]]`, "quotes in a regular expression changed their meaning"},
	{`\bprintf +-v +["']?\w+\[`, `printf -v 'list[0]' a`, "printf -v takes no element of an array"},
	{`\bread +(-\w+ +)*-(\w*[Ni]\b|t +0?\.)`, `read -t 0.1`, "read has no -N, no -i and no fractions"},
	{`\bwait +-n\b`, `wait -n`, "wait has no -n"},
	{`(\bsource|^\.) +<\(`, `source <(agentsh init bash)`, "it reads nothing from a pipe"},
}

// behindAVersionCheck is what bash 3.2 parses and never runs: note.bash first asks for 5.1.
const behindAVersionCheck = "${PROMPT_COMMAND[*]@a}"

func TestTheScriptsOfBashStayWithinVersion3(t *testing.T) {
	for _, rule := range breaksOldBash {
		pattern := regexp.MustCompile(rule.pattern)
		if !pattern.MatchString(rule.example) {
			t.Errorf("%s does not find %s", rule.pattern, rule.example)
		}
		for name, text := range rendered(Named("bash")) {
			for line := range strings.Lines(text) {
				if pattern.MatchString(strings.ReplaceAll(line, behindAVersionCheck, "")) {
					t.Errorf("the %s script has a line that breaks bash 3.2, where %s:\n%s", name, rule.why, line)
				}
			}
		}
	}
}
