//go:build unix

package history

import (
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestALineRecordsTheProjectsThatItMayChange(t *testing.T) {
	h := scratch.New(t, "mkdir -p .git here/sub other/.git other/src Downloads/app .ssh .config/gh .config/nvim/.git").Adopt()
	s := Open(places.Locate(h.Lookup), config.Undo{})
	for line, want := range map[string]string{
		"ls": "here", "cd ../other/src && make": "here other", "cd ../other && ls && git status": "here", "cd ../other; ls >list": "here other",
		"cd sub && make": "here", "cd ~ && make": "here", "cd / && make": "here", "cd /tmp && make": "here", "cd /etc/apt && make": "here",
		"cd ~/Downloads && make": "here", "cd ~/Downloads/app && make": "here Downloads/app", "cd ~/.ssh && make": "here",
		"cd ~/.config/gh && make": "here", "cd ~/.config/nvim && make": "here .config/nvim", "bash -c 'cd ../other; make'": "here other",
		// The parser cannot read these lines of zsh.
		"for k v in a b; do cd ../other; rm $k; done":       "here other",
		"repeat 2 { cd ../other && make }":                  "here other",
		"for f (a b) touch $f; cd ${HOME}/other; make":      "here other",
		`zsh -c 'if [[ -d ../other ]] cd ../other; make'`:   "here other",
		`for k v in a b; do echo "x; cd ../other; y"; done`: "here",
	} {
		folders, _ := reach(cmdline.Line{Text: line, Dir: h.Path("here"), Env: h.Lookup})
		scratch.Equal(t, line, h.Names(s.projectsOf(folders)), want)
	}
}

func TestASummaryHoldsNoSecret(t *testing.T) {
	h := scratch.New(t, "mkdir p; touch p/README p/run").Adopt()
	t.Setenv("TOKEN", "hunter")
	for line, want := range map[string]string{
		"KEY=hunter git push https://me:hunter@host/x -o hunter":            "git push -o",
		"git stash drop; git reset --hard --to=hunter -mhunter -- --hunter": "git stash drop; git reset --hard --to",
		"mysql -pab --password hunter; echo --hunter":                       "…; echo",
		"echo hunter >>README":                                   "echo >> README",
		"{ echo hunter >README; } >>README":                      "echo > README",
		"cat >README <<E\nhunter\nE":                             "cat > README",
		"echo hunter $TOKEN | sed -e hunter README":              "echo; sed README",
		"export A=hunter; hunter --hunter; $A; ./run hunter":     "…; run",
		"env A=hunter timeout 9 sh -c 'rm -f README /etc/hosts'": "rm -f README",
		"source ~/snapshot && eval 'ls' && pwd -P >| /tmp/cwd":   "ls",
	} {
		scratch.Equal(t, line, summaryOf(cmdline.Line{Text: line, Dir: h.Path("p")}, h.Path("p")), want)
	}
}

func TestASummaryLeavesOutTheHarnesssWrapper(t *testing.T) {
	h := scratch.New(t, "mkdir p; touch p/README").Adopt()
	for line, want := range map[string]string{
		`was=$(cat <&3); builtin eval "$was" && builtin eval "$1" </dev/null; dump_state >&4`:  "rm README",
		`for k v in a b; do :; done; eval "$1"`:                                                "rm README",
		`line=$1; cat state; eval "$line"`:                                                     "rm README",
		`. ~/state && { eval 'sleep 1'; } && eval 'ls; eval cat' && pwd -P >| /tmp/cwd`:        "sleep; ls; cat",
		`source ~/state; cd . || exit; eval 'ls'; code=$?; pwd -P >/tmp/cwd; printf x; mv a b`: "cd .; ls; printf; mv",
		`source /state; cd . || exit; eval 'ls; eval cat'; code=$?; pwd -P >/tmp/cwd`:          "ls; cat",
		`rm README; eval ls; pwd >/tmp/cwd`:                                                    "rm README; ls",
		`ls; for k v in a b; do rm $k; done`:                                                   "ls; …",
	} {
		wrapped := cmdline.Line{Text: line, Dir: h.Path("p"), Args: []string{"rm README"}}
		scratch.Equal(t, line, summaryOf(wrapped, h.Path("p")), want)
	}
}

func TestALineSaysTheMostThatItCanDo(t *testing.T) {
	for line, want := range map[string]checkpoint.Limit{
		"ls; git status": checkpoint.Reads, "rm -r a && ls": checkpoint.Deletes, "ls | xargs rm": checkpoint.Deletes,
		"ls >&2; trap - EXIT; trap '' INT": checkpoint.Reads, "ls >&list": "", "trap 'echo >a' EXIT; ls": "",
		"ls >list": "", "rm a; make": "", "rm a >log": "", "$program": "", "for k v in a b; do ls; done": "", "": checkpoint.Reads,
	} {
		_, limit := reach(cmdline.Line{Text: line, Dir: "/p"})
		scratch.Equal(t, line, limit, want)
	}
}

func TestAStoreThatOnlyAStandInReplacesIsAProblem(t *testing.T) {
	f := newFixture(t, "mkdir ../tmp")
	f.Env = append(f.Env, "TMPDIR="+f.Path("tmp"))
	dirs := f.open().Dirs
	dirs.State = f.Write("read-only", "")
	scratch.Fails(t, Open(dirs, f.limits).WriteProblem(), "~/read-only cannot be written", "temporary directory")
	outside := f.open()
	outside.Folders()
	scratch.Equal(t, "the problem outside the sandbox", outside.WriteProblem(), nil)
}

func TestAProgramThatIsOnlyNamedGetsItsRepositoryNoCheckpoint(t *testing.T) {
	f := newFixture(t, `git init -q ../tools; printf '\177ELF' >../tools/shell; ln -s tools/shell ../link`)
	isRecordedAfter := func(text string) bool {
		h := f.open()
		h.Record(Command{Actor: f.actor, Line: cmdline.Line{Text: text, Dir: f.project}})
		return h.Checkpoints.Has(h.projectAt(f.Path("tools")))
	}
	scratch.Equal(t, "after it is started", isRecordedAfter("tmux new ../link ../tools/shell"), false)
	scratch.Equal(t, "after it is written", isRecordedAfter("echo >../tools/shell"), true)
}
