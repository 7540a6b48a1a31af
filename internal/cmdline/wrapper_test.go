//go:build unix

package cmdline

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

const (
	snapshotWrapper = `source /h/snap || true && shopt -u extglob 2>/dev/null && eval 'make' && pwd -P >| /t/cwd`
	exportsWrapper  = "source /h/state >/dev/null || true\nbuiltin cd -- /w || exit 126\neval 'make'\n" +
		`t=$(mktemp /h/state.XXX) && { ( unset A; export -p ) >"$t" && mv -f "$t" /h/state; } || rm -f "$t"`
)

func programs(commands []Command) string {
	var list []string
	for _, c := range commands {
		list = append(list, c.Argv[0])
	}
	return strings.Join(list, " ")
}

func TestOnlyWhatIsSurelyAWrapperIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		snapshotWrapper: "make",
		exportsWrapper:  "make",
		`. /h/env; { 'eval' 'while :; do break; done' || :; } && eval 'make' && pwd >/t/cwd`: "make",
		`. /h/env; eval 'rm f'; eval 'make'; pwd >/t/cwd`:                                    ". eval rm eval make pwd",
		`source /h/env; sed -i s/a/b/ f; eval 'make'; pwd >/t/cwd`:                           "source sed eval make pwd",
		`source /h/env; eval 'make'; pwd >/t/cwd; rm f`:                                      "source eval make pwd rm",
		`source /h/env; echo a >f; eval 'make'; pwd >/t/cwd`:                                 "source echo eval make pwd",
		`source /h/env; eval 'make'; pwd >f`:                                                 "source eval make pwd",
		`source /w/env; eval 'make'; pwd >/t/cwd`:                                            "source eval make pwd",
		`source /h/env; eval 'make'; export -p; mv f /h/f`:                                   "source eval make mv",
		`source /h/env; eval 'make'; export -p; rm -f /h/f`:                                  "source eval make rm",
	} {
		commands, _ := Line{Text: text, Dir: "/w"}.AgentsCommands()
		scratch.Equal(t, text, programs(commands), want)
	}
}

func TestALineThatReplaysExportsNamesTheAgentsCommand(t *testing.T) {
	for _, c := range []struct{ text, argument, want string }{
		{`s=$(cat <&3); builtin eval "$s" && { builtin eval "$1"; }; dump >&4`, "make", `"$1"`},
		{`own=$1; . /h/state; eval "$own"`, "make", `"$own"`},
		{exportsWrapper, "", `'make'`},
		{`eval "$1"`, "make", ""},
		{snapshotWrapper, "", ""},
		{`source env.sh; eval "$(tool)"; export -p`, "", ""},
	} {
		word, replays := Line{Text: c.text, Args: strings.Fields(c.argument)}.ReplaysExports()
		scratch.Equal(t, c.text, replays, c.want != "")
		if replays {
			scratch.Equal(t, c.text, word, c.want)
		}
	}
}

func TestAGuessFindsTheFolderBehindAnyQuote(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for _, before := range []string{
		"# don't",
		`true # a "b`,
		"cat <<END\ndon't\nEND",
		"cat <<-'A' <<\"B\"\n\tdon't\n\tA\n\"\nB",
		`echo $'don\'t' a#b $#`,
		"echo $((1 << n)) <<<word",
		"git commit -m \"$(cat <<'END'\n5\" disk\nEND\n)\"",
	} {
		text := "for k v in a b; do :; done\n" + before + "\ncd " + dir + "; cat >notes <<END\nit's\nrm lost\nEND"
		commands := Line{Text: text}.WithGuesses().Unwrapped()
		writesThere := func(c Command) bool { return c.Dir == dir && c.Output == "notes" }
		if !slices.ContainsFunc(commands, writesThere) || strings.Contains(programs(commands), "rm") {
			t.Errorf("after %q the guess is %q", before, describe(commands, dir))
		}
	}
}
