//go:build unix

package history

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// fixture is a timeline in a throw-away home, with the project p.
type fixture struct {
	*scratch.Home
	*Timeline
	t       *testing.T
	project string
}

func newFixture(t *testing.T, script string) fixture {
	h := scratch.New(t, "mkdir p; cd p\n"+script).Adopt()
	return fixture{h, New(config.Undo{Enabled: true, Days: 7, MaxSize: 1e9}, places.Locate(h.Lookup)), t, h.Path("p")}
}

// step records the project as an agent's command would, runs a script there, and returns the step's id.
func (f fixture) step(script string) string {
	// A loaded machine may have cut it short.
	if f.Checkpoints.Record(f.project, checkpoint.Step{Time: time.Now(), Agent: "test", Command: script}) {
		f.Checkpoints.Upkeep()
	}
	f.Sh("cd p\n" + script)
	return f.Checkpoints.Steps(f.project, 1)[0].ID
}

func (f fixture) at(when string) Moment {
	m, err := f.At(when, f.project)
	if err != nil {
		f.t.Fatal(err)
	}
	return m
}

func (f fixture) undo(word string) error {
	r, _, err := f.Undoing(word, f.project, Order{})
	if err == nil {
		_, err = f.Rewind(r, Order{})
	}
	return err
}

// describe lists the project's names, modes, link targets and content. For git, only files and links count, and one bit of a mode.
func (f fixture) describe(forGit bool) (text string) {
	_ = filepath.Walk(f.project, func(path string, info fs.FileInfo, _ error) error {
		target, _ := os.Readlink(path)
		mode, content := info.Mode(), []byte(nil)
		if mode.IsRegular() {
			content, _ = os.ReadFile(path)
		}
		if forGit {
			mode &= fs.ModeType | 0o100
		}
		if path != f.project && (!forGit || !mode.IsDir()) {
			text += fmt.Sprintf("%q %v %q %q\n", path[len(f.project):], mode, target, content)
		}
		return nil
	})
	return text
}

// scribble does a few random things to the project.
func (f fixture) scribble(random *rand.Rand, count int) {
	names := []string{"a", "b", "d", "-rf", "with space", "new\nline", "caf\xe9", "é", `q"\`, ".hidden", "*"}
	for range count {
		path := f.project
		for range 1 + random.IntN(3) {
			if !places.IsFolder(path) {
				_, _ = os.Remove(path), os.Mkdir(path, 0o755)
			}
			path = filepath.Join(path, names[random.IntN(len(names))])
		}
		action := random.IntN(8)
		if _, err := os.Readlink(path); action < 5 || err == nil {
			_ = os.RemoveAll(path)
		}
		switch action {
		case 0, 1, 5:
			_ = os.WriteFile(path, fmt.Appendf(nil, "one\n%d\nthree%s", random.IntN(5), []string{"", "\n", "\r\n"}[random.IntN(3)])[:random.IntN(2)*11], 0o644)
		case 2:
			_ = os.Symlink([]string{"a", "../d", "/nowhere"}[random.IntN(3)], path)
		case 3:
			_ = os.Mkdir(path, 0o750)
		case 6:
			_ = os.Chmod(path, []fs.FileMode{0o700, 0o755, 0o775 | fs.ModeSetgid}[random.IntN(3)])
		case 7:
			_ = os.Rename(path, filepath.Join(f.project, names[random.IntN(len(names))]))
		}
	}
}

func TestRewindGivesBackTheSameTreeAndUndoTheLaterOne(t *testing.T) {
	for seed := range uint64(40) {
		f, random := newFixture(t, ""), rand.New(rand.NewPCG(seed, 23))
		var ids, trees []string
		for range 3 {
			f.scribble(random, 15)
			ids, trees = append(ids, f.step("")), append(trees, f.describe(false))
		}
		f.scribble(random, 15)
		later, which := f.describe(false), random.IntN(len(ids))
		_, err := f.Rewind(f.at(ids[which]).Rewind(nil), Order{})
		scratch.Equal(t, fmt.Sprint("the tree after a rewind with seed ", seed, " and the error ", err), f.describe(false), trees[which])
		_, undoErr := f.Entries.Restore(keep.Request{Dir: f.project})
		scratch.Equal(t, fmt.Sprint("the tree after undo with seed ", seed), f.describe(false), later)
		scratch.Equal(t, "the errors", errors.Join(err, undoErr), nil)
	}
}

func TestGitTakesThePatchBack(t *testing.T) {
	for seed := range uint64(40) {
		f, random := newFixture(t, ""), rand.New(rand.NewPCG(seed, 24))
		f.scribble(random, 12)
		f.step("")
		before := f.describe(true)
		f.scribble(random, 6)
		var patch strings.Builder
		list := f.Since(f.at("start"), nil).Each()
		WritePatch(&patch, list)
		f.Write("patch", patch.String())
		// A patch cannot name an empty folder, which may stand where a file was.
		out, _ := f.Try("cd p && find . -mindepth 1 -type d -empty -delete && git apply -R --allow-empty ../patch")
		scratch.Equal(t, fmt.Sprint("the tree with seed ", seed, " after ", out, patch.String()), f.describe(true), before)
	}
}

func TestAnIgnoredFilesTextShowsOnlyByItsPath(t *testing.T) {
	f := newFixture(t, "git init -q; echo .env >.gitignore; mkdir d; touch d/x .env")
	f.step("echo SECRET >.env; rm -r d; ln -s .. d; printf 'a\\0' >binary")
	for path, shows := range map[string]bool{".": false, ".env": true} {
		var patch strings.Builder
		WritePatch(&patch, f.Since(f.at("start"), checkpoint.Scope{path}).Each())
		scratch.Equal(t, "whether the text is in "+patch.String(), strings.Contains(patch.String(), "SECRET"), shows)
		scratch.Equal(t, "whether the binary file is named", strings.Contains(patch.String(), "# A binary (binary)"), !shows)
	}
}

func TestUndoOfAStepOrAPathLeavesOtherWork(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b c >/dev/null")
	first, second := f.step("echo 2 | tee a new >/dev/null"), f.step("echo 2 | tee b c >/dev/null")
	f.step("echo 3 >c")
	scratch.Equal(t, "the error", f.undo(first[:6]), nil)
	scratch.Fails(t, f.undo(second), "1 file (c) changed again", "--to")
	scratch.Equal(t, "the files", f.Sh("cd p; cat *"), "1\n2\n3\n")
	scratch.Equal(t, "the error", f.undo("./c"), nil)
	scratch.Equal(t, "the files", f.Sh("cd p; cat *"), "1\n2\n2\n")
	scratch.Fails(t, f.undo("nosuch"), "no earlier version")
}

func TestATimeAfterTheLastCommandTakesBackOnlyWhatCameLater(t *testing.T) {
	f := newFixture(t, "echo 1 | tee a b >/dev/null")
	f.step("echo 2 >a; sleep 0.05")
	moment := f.at("0s")
	f.Sh("sleep 0.05; echo 2 >p/b")
	_, err := f.Rewind(moment.Rewind(nil), Order{})
	scratch.Equal(t, "the files and the error", fmt.Sprint(f.Sh("cat p/*"), err), "2\n1\n<nil>")
}

func TestTimes(t *testing.T) {
	now := time.Date(2026, 12, 27, 12, 0, 0, 0, time.UTC)
	for word, want := range map[string]string{"5s": "27 11:59:55", "1h30m": "27 10:30:00", "9:05": "27 09:05:00", "14:05": "26 14:05:00", "25:00": "", "5": "", "-5m": ""} {
		got := ""
		if at, ok := parseTime(word, now); ok {
			got = at.Format("2 15:04:05")
		}
		scratch.Equal(t, word, got, want)
	}
}

func TestTheLogFoldsQuietCommandsAndBuilds(t *testing.T) {
	f := newFixture(t, "git init -q; printf '.env\\nout\\n' >.gitignore; touch .env a")
	for _, script := range []string{"true", "mkdir out; cd out; touch 1 2 3 4 5", "for f in out/*; do echo >$f; done", "echo >.env", "true", "true", "rm -r out"} {
		f.step(script)
	}
	var got []string
	for _, row := range f.Log(Query{Project: f.project, Most: 9}).Rows {
		got = append(got, fmt.Sprint(len(row.Step.Changes), row.Quiet, row.Built))
	}
	scratch.Equal(t, "the changes, quiet commands and built files of each row", strings.Join(got, ", "), "5 0 0, 0 2 0, 1 0 0, 0 3 10")
	scratch.Equal(t, "the rows of one path", len(f.Log(Query{Project: f.project, Path: f.Path("p/.env"), Most: 9}).Rows), 1)
	scratch.Equal(t, "whether there is more", f.Log(Query{Project: f.project, Most: 3}).HasMore, true)
}
