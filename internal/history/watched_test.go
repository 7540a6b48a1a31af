//go:build unix

package history

import (
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// announce begins a line's step as an agent's hook would.
func (f *fixture) announce(line string) Recorded {
	return f.open().Record(Command{Actor: f.actor, Line: cmdline.Line{Text: line, Dir: f.project}, IsAnnounced: true})
}

// run is step, with all that Record reads from the line.
func (f *fixture) run(line string) {
	f.announce(line)
	f.sh(line)
	f.end()
}

func (f *fixture) allEntries() []*keep.Entry {
	h := f.open()
	h.Look()
	list, _ := h.AllEntries("", 99)
	return list
}

// storeHasSecret looks for the word HUNTER.
func (f *fixture) storeHasSecret() bool {
	return f.sh("grep -rls HUNTER ~/.local/state || true") != ""
}

func TestAFileThatALineNamesComesBack(t *testing.T) {
	for _, line := range []string{
		"echo x >~/notes/a", "echo x >$HOME/notes/a 2>~/notes/err", "cd ~/notes/.. && tee notes/a </dev/null", "echo x >link",
		"sh -c ': >../notes/a'", "dd if=/dev/null of=$HOME/notes/a 2>/dev/null", "sort --output=../notes/a /dev/null",
		"perl -pi -e s/mine/x/ ~/notes/*", "for f in ~/notes/a; do echo x >$f; done",
		"mv ~/notes/a ~/notes/b", "chmod +x ~/notes/a",
	} {
		f := newFixture(t, "mkdir ~/notes; echo mine >~/notes/a; ln -s ../notes/a link")
		f.run(line)
		if _, err := f.undo(""); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		f.has("ls ~/notes; cat ~/notes/a; test ! -x ~/notes/a # "+line, "a mine")
	}
}

func TestALineRecordsTheRepositoryOfEachPathThatItMayWrite(t *testing.T) {
	f := newFixture(t, `for r in a b c d e read keys; do mkdir -p ~/$r/.git; echo mine >~/$r/f; done
		echo k >~/keys/my.pem`)
	f.announce("touch ../a/f ~/b/new; make -C ../c; run --out=$HOME/d/f -i ~/keys/my.pem; cat ~/read/f >~/e/f")
	var recorded []string
	for _, name := range strings.Fields("a b c d e read keys") {
		if h := f.open(); h.Checkpoints.Has(h.projectAt(f.Path(name))) {
			recorded = append(recorded, name)
		}
	}
	scratch.Equal(t, "the projects", strings.Join(recorded, " "), "a b c d e")
}

func TestAStartupFileIsCoveredThoughNoLineNamesIt(t *testing.T) {
	f := newFixture(t, "echo one >~/.zshrc; echo 'echo $1 >~/.zshrc; echo new >~/.zshenv' >install")
	f.run("sh install two")
	f.run("sh install three")
	scratch.Equal(t, "the step's paths", f.Names(f.log().Lines[0].paths()), ".zshrc")
	f.must(f.undo(""))
	f.has("cat ~/.zshrc ~/.zshenv", "two new")
	f.must(f.undo(""))
	f.has("cat ~/.zshrc; test ! -e ~/.zshenv", "one")
	scratch.Equal(t, "entries, of two steps and two restores", len(f.allEntries()), 4)
}

func TestACommandInHomeIsTakenBackFromAnywhere(t *testing.T) {
	f := newFixture(t, "echo one >~/.bashrc")
	home := f.in("")
	scratch.Equal(t, "it needs an end", home.announce("make").NeedsEnd, true)
	home.run("echo two >.bashrc")
	f.must(f.undo(f.allEntries()[0].ID))
	f.has("cat ~/.bashrc", "one")
	home.run("echo three >.bashrc")
	home.must(home.undo(""))
	f.has("cat ~/.bashrc", "one")
}

func TestAStartupFileMayLeadIntoARepository(t *testing.T) {
	const script = `mkdir -p ~/dots/.git; echo mine >~/dots/rc; ln -s dots/rc ~/.zshrc
		echo 'echo x >~/.zshrc' >write; echo 'rm ~/.zshrc; echo x >~/.zshrc' >replace`
	for _, line := range []string{"sh write", "sh replace", "echo x >~/.zshrc"} {
		for _, word := range []string{"", "../.zshrc"} {
			f := newFixture(t, script)
			f.run(line)
			f.must(f.undo(word))
			f.has("readlink ~/.zshrc; cat ~/.zshrc # "+line+", undo "+word, "dots/rc mine")
		}
	}
}

func TestAChangeBetweenStepsIsNobodys(t *testing.T) {
	f := newFixture(t, "echo one >~/.gitconfig; echo mine >a")
	f.run("echo x >a")
	f.sh("echo two >~/.gitconfig")
	f.run("touch a")
	f.must(f.undo(""))
	f.has("cat a ~/.gitconfig", "mine two")
	scratch.Equal(t, "a bare undo in HOME fails", errorOf(f.in("").undo("")) != nil, true)
	f.must(f.undo("../.gitconfig"))
	f.has("cat ~/.gitconfig", "one")
}

func TestAChangeUnderTwoSessionsIsThatOfTheOneThatNamesIt(t *testing.T) {
	f := newFixture(t, "echo one >~/.zshrc; echo one >~/.bashrc")
	f.as("a").announce("tee ~/.zshrc")
	f.as("b").announce("make")
	f.sh("echo two | tee ~/.zshrc ~/.bashrc")
	authors := map[string]string{}
	for _, e := range f.allEntries() {
		authors[f.Names(e.AllPaths())] = e.Command
	}
	scratch.Equal(t, ".zshrc", authors[".zshrc"], "tee")
	scratch.Equal(t, ".bashrc", authors[".bashrc"], BetweenSteps)
}

func TestUndoKeepsALaterEditOfAWatchedFile(t *testing.T) {
	for _, name := range []string{"~/.zshrc", "~/notes"} {
		f := newFixture(t, "printf '%s\\n' a b c d e >"+name)
		f.run("perl -pi -e s/a/agent/ " + name)
		f.sh("echo mine >>" + name)
		f.must(f.undo(""))
		f.has("cat "+name, "a b c d e mine")

		f.run("perl -pi -e s/b/agent/ " + name)
		f.sh("perl -pi -e s/agent/person/ " + name)
		scratch.Equal(t, "a conflict fails", errorOf(f.undo("")) != nil, true)
		f.has("cat "+name, "a person c d e mine")
	}
}

func TestUndoOfAPathGoesOnFromAStepThatIsBack(t *testing.T) {
	f := newFixture(t, "echo one >~/.zshrc")
	f.run("echo two >~/.zshrc")
	f.run("echo three >~/.zshrc")
	f.must(f.undo(""))
	f.must(f.undo("../.zshrc"))
	f.has("cat ~/.zshrc", "one")
}

func TestACredentialIsCopiedOnlyIfItIsSurelyWritten(t *testing.T) {
	f := newFixture(t, `mkdir ~/.ssh; cd; echo HUNTER | tee .ssh/work .netrc api.token private >/dev/null
		chmod 600 private; echo 'HUNTER PRIVATE KEY' >plain; ln -s .ssh/work link`)
	for _, line := range []string{
		"ssh -i ~/.ssh/work host", "run ~/.netrc --file=$HOME/api.token ~/private ~/plain ~/link", "cp ~/.ssh/work ~/copy",
		"cat ~/.ssh/work >~/out", "rm ~/link", "sed s/a/b/ ~/.netrc", "run ~/.ssh/* HUNTER HUNTER/x", "sed -i s,a,HUNTER, x",
	} {
		f.in("").announce(line)
		scratch.Equal(t, line+" copies it", f.storeHasSecret(), false)
		f.end()
	}
	f.run("sh -c 'perl -e \"truncate shift, 0\" ~/private'")
	scratch.Equal(t, "what was changed all the same", f.allEntries()[0].Outcome, keep.NotKept)
	f.run("echo x >~/.ssh/work")
	f.must(f.undo(""))
	f.has("cat ~/.ssh/work", "HUNTER")
}

func TestANamedFileIsLetGoWhenItsStepEnds(t *testing.T) {
	f := newFixture(t, "echo HUNTER >~/notes")
	f.announce("run ~/notes")
	scratch.Equal(t, "it is held meanwhile", f.storeHasSecret(), true)
	f.end()
	scratch.Equal(t, "it is held afterwards", f.storeHasSecret(), false)
}

func TestWhatAShimHasKeptGetsNoSecondEntry(t *testing.T) {
	f := newFixture(t, "echo mine >~/notes")
	f.announce("rm ~/notes")
	id := f.keep(keep.Entry{}, effect.File{}, "../notes")
	f.sh("rm ~/notes")
	f.end()
	list := f.allEntries()
	scratch.Equal(t, "the entries", len(list), 1)
	scratch.Equal(t, "its id", list[0].ID, id)
}

func TestAnEditToolsFileIsCoveredWhereverItLies(t *testing.T) {
	f := newFixture(t, "echo one | tee ~/a ~/b ~/.zshrc")
	done := f.open().RecordEdit(Edit{Actor: f.actor, Tool: "Write", Dir: f.project, Paths: []string{f.Path("a"), f.Path("b")}})
	scratch.Equal(t, "it needs an end", done.NeedsEnd, true)
	f.sh("echo two | tee ~/a ~/b ~/.zshrc")
	f.end()
	f.in("").must(f.in("").undo("a"))
	f.in("").must(f.in("").undo(""))
	f.has("cat ~/a ~/b ~/.zshrc", "one one two")
}

func TestForgettingReachesWatchedFiles(t *testing.T) {
	for _, wish := range []Forgetting{{Word: "../.zshrc"}, {All: true}} {
		f := newFixture(t, "echo HUNTER1 >~/.zshrc; echo a >~/.bashrc")
		f.run("echo HUNTER2 >~/.zshrc; echo b >~/.bashrc")
		wish.Dir = f.dir
		_, err := f.open().Forget(wish)
		scratch.Equal(t, "the error", err, nil)
		f.allEntries()
		scratch.Equal(t, "a version remains", f.storeHasSecret(), false)
	}
}

func TestWatchedFilesObeyTheSettings(t *testing.T) {
	f := newFixture(t, "echo HUNTER >~/.zshrc; head -c 50000 /dev/zero >~/.bashrc; head -c 300000 /dev/zero >~/large")
	f.limits.Skip, f.limits.MaxSize = []string{"~/.zshrc"}, 1e6
	f.run("echo x >~/large")
	scratch.Equal(t, "what is skipped is held", f.storeHasSecret(), false)
	scratch.Equal(t, "a file that is too large", f.allEntries()[0].Outcome, keep.NotKept)
	scratch.Equal(t, "the copies count", f.open().entriesShare() <= 1e6-50000, true)
}

func TestAgentshsOwnEditIsNoChange(t *testing.T) {
	f := newFixture(t, "echo one >~/.zshrc")
	f.announce("agentsh setup")
	done := f.open().OwnEdit()
	f.sh("echo block >>~/.zshrc")
	done()
	f.end()
	scratch.Equal(t, "the entries", len(f.allEntries()), 0)
}

func TestWatchingWorksInAStandIn(t *testing.T) {
	f := newFixture(t, "echo one >~/.zshrc; mkdir -p ~/.local; : >~/.local/state")
	f.run("echo two >~/.zshrc")
	scratch.Equal(t, "the error", os.Remove(f.Path(".local/state")), nil)
	f.must(f.undo(""))
	f.has("cat ~/.zshrc", "one")
}

func TestAStandInThatIsLeftOverTakesNoChangeFromItsStep(t *testing.T) {
	f := newFixture(t, "echo one >~/.zshrc; mkdir -p ~/.local; : >~/.local/state")
	f.run("touch a")
	f.sh("rm ~/.local/state")
	f.run("echo two >~/.zshrc")
	list := f.allEntries()
	scratch.Equal(t, "the entries", len(list), 1)
	scratch.Equal(t, "it is nobody's", list[0].IsNobodys(), false)
}

func TestAWatchedFileShowsInTheProjectWhereItsCommandRan(t *testing.T) {
	f := newFixture(t, "mkdir -p ~/a/.git ~/z/.git; echo one >~/.zshrc")
	f.run("touch ~/a/f ~/z/f; echo two >~/.zshrc")
	var dirs []string
	for _, line := range f.open().Log(Query{Most: 9}).Lines {
		if len(line.Entries) > 0 {
			dirs = append(dirs, line.Dir)
		}
	}
	scratch.Equal(t, "the rows with an entry", f.Names(dirs), "p")
}
